// Text made from values.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace weft {

/// printf into a string.
[[gnu::format(printf, 1, 2)]] std::string formatted(const char* format, ...);

struct Character {
  char32_t code;
  std::string utf8;

  bool is_control() const { return code < 0x20 || (code >= 0x7f && code < 0xa0); }
};

/// Consumes one character of a text that is not empty. A byte that is not UTF-8 is read as Latin-1.
Character take_character(std::string_view& text);

/// The start of a user's text, fit for a message: controls, and bytes that are not UTF-8, become ?.
std::string excerpt(std::string_view text, std::size_t most_characters);

}  // namespace weft
