// The library's skimming of SPIR-V stays within any input.
#include <string>

#include "fuzz.hpp"
#include "programs/il.hpp"

void weft::fuzz_one(std::string_view input) {
  const std::string with_header = std::string("\x03\x02\x23\x07").append(16, '\0').append(input);
  for (const std::string_view il : {input, std::string_view(with_header)}) {
    const bool has_constant = specialization_constant_size(il, 0).has_value();
    expect(is_spirv(il) || !has_constant);
  }
}
