#include "common/text.hpp"

#include <algorithm>
#include <bit>
#include <cstdarg>
#include <cstdio>

namespace weft {
namespace {

int leading_ones(char byte) { return std::countl_one(static_cast<unsigned char>(byte)); }

/// The bytes of the first character, or 0 if it is not printable UTF-8.
std::size_t character_bytes(std::string_view text) {
  const std::size_t size = leading_ones(text.front());
  if (size == 0) {
    return text.front() >= ' ' ? 1 : 0;
  }
  const auto continues = [](char byte) { return leading_ones(byte) == 1; };
  const bool is_whole = size >= 2 && size <= std::min<std::size_t>(text.size(), 4) &&
                        std::ranges::all_of(text.substr(1, size - 1), continues);
  return is_whole ? size : 0;
}

}  // namespace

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

std::string excerpt(std::string_view text, std::size_t most_characters) {
  std::string start;
  for (std::size_t count = 0; count < most_characters && !text.empty(); ++count) {
    const std::size_t size = character_bytes(text);
    start += size == 0 ? "?" : text.substr(0, size);
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return start;
}

}  // namespace weft
