#include "tools/weft/text.hpp"

#include <array>
#include <cstdio>

#include "common/text.hpp"

namespace weft {
namespace {

std::string escape(char32_t code) {
  std::array<char, 8> escaped{};
  std::snprintf(escaped.data(), escaped.size(), "\\u%04x", static_cast<std::uint16_t>(code));
  return escaped.data();
}

}  // namespace

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const Character character = take_character(text);
    if (character.code == '"' || character.code == '\\') {
      quoted += '\\';
    }
    quoted += character.is_control() ? escape(character.code) : character.utf8;
  }
  return quoted + '"';
}

std::string counted(std::size_t count, const std::string& noun) {
  return (count == 0 ? "no" : std::to_string(count)) + " " + noun + (count == 1 ? "" : "s");
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const Character character = take_character(text);
    if (character.code == '\t') {
      shown += "    ";
    } else {
      shown += character.is_control() ? escape(character.code) : character.utf8;
    }
  }
  return shown;
}

}  // namespace weft
