// Any text is parsed or refused, and can hand Clang only options of the kinds that are allowed.
#include "contract/opencl.hpp"
#include "contract/options.hpp"
#include "fuzz.hpp"
#include "support/error.hpp"

void weft::fuzz_one(std::string_view input) {
  try {
    for (const std::string& option : parse_options(input, OptionsFor::linking).source_options) {
      // A bare -D, -U or -I would take Clang's next argument as its value.
      const bool has_value = option.size() > 2 && std::string_view("DUI").find(option[1]) < 3;
      expect(option[0] == '-' && (has_value || option.starts_with("-W") || option == "-w"));
    }
  } catch (const Error& error) {
    expect(error.code() == CL_INVALID_BUILD_OPTIONS);
  }
}
