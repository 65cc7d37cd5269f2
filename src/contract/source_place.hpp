// A line of a kernel's source.
#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace weft {

struct SourcePlace {
  std::string file;  ///< Empty if the program has no line tables.
  std::uint32_t line = 0;
  std::string text;  ///< The line itself.

  auto operator<=>(const SourcePlace&) const = default;
};

}  // namespace weft
