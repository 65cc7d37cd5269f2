#include "common/text.hpp"

#include <bit>
#include <cstdarg>
#include <cstdint>
#include <cstdio>

namespace weft {

std::string formatted(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  std::string text(std::vsnprintf(nullptr, 0, format, arguments), '\0');
  va_end(arguments);

  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size() + 1, format, arguments);
  va_end(arguments);
  return text;
}

Character take_character(std::string_view& text) {
  constexpr char32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<std::uint8_t>(text.front());
  const std::size_t length = std::countl_one(lead);
  bool is_valid = length >= 2 && length <= 4 && length <= text.size();
  char32_t code = lead & (0x7f >> length);
  for (std::size_t index = 1; is_valid && index < length; ++index) {
    is_valid = (text[index] & 0xc0) == 0x80;
    code = code << 6 | (text[index] & 0x3f);
  }
  const bool is_surrogate = code >= 0xd800 && code < 0xe000;
  is_valid = is_valid && code >= least_of_length[length] && code <= 0x10ffff && !is_surrogate;

  const std::string_view taken = text.substr(0, is_valid ? length : 1);
  text.remove_prefix(taken.size());
  if (is_valid || lead < 0x80) {
    return {code, std::string(taken)};
  }
  return {lead, {static_cast<char>(0xc0 | lead >> 6), static_cast<char>(0x80 | (lead & 0x3f))}};
}

std::string excerpt(std::string_view text, std::size_t most_characters) {
  std::string start;
  for (std::size_t count = 0; count < most_characters && !text.empty(); ++count) {
    const std::size_t left = text.size();
    const Character character = take_character(text);
    const bool is_utf8 = character.utf8.size() == left - text.size();
    start += is_utf8 && !character.is_control() ? character.utf8 : "?";
  }
  return start;
}

}  // namespace weft
