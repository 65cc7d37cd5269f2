// What the fuzz targets share. Each includes this once, and defines fuzz_one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace weft {

void fuzz_one(std::string_view input);

/// libFuzzer reports the abort, and keeps the input.
inline void expect(bool condition) {
  if (!condition) {
    std::abort();
  }
}

}  // namespace weft

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  weft::fuzz_one({reinterpret_cast<const char*>(data), size});
  return 0;
}
