// Text made from values.
#pragma once

#include <string>

namespace weft {

/// printf into a string.
[[gnu::format(printf, 1, 2)]] std::string formatted(const char* format, ...);

}  // namespace weft
