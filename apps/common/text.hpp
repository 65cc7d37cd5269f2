// Text made from values.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace weft {

/// printf into a string.
[[gnu::format(printf, 1, 2)]] std::string formatted(const char* format, ...);

/// The start of a user's text, fit for a message: controls, and bytes that are not UTF-8, become ?.
std::string excerpt(std::string_view text, std::size_t most_characters);

}  // namespace weft
