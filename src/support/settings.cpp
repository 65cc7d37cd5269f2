// Reads and checks the variables of settings.def.
#include "support/settings.hpp"

#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace weft {
namespace {

struct Row {
  const char* variable;
  const char* values;
  const char* fallback;
};

constexpr std::array rows = {
#define SETTING(identifier, variable, values, fallback, meaning) Row{variable, values, fallback},
#include "support/settings.def"
#undef SETTING
};

std::optional<std::uint64_t> parse_number(std::string_view text) {
  std::uint64_t number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc{} || stop != end) {
    return std::nullopt;
  }
  return number;
}

bool allows(const Row& row, const std::string& value) {
  const std::string values = row.values;
  if (values == "text") {
    return true;
  }
  if (values == "number") {
    return parse_number(value).has_value();
  }
  return value.find('|') == std::string::npos &&
         ("|" + values + "|").find("|" + value + "|") != std::string::npos;
}

std::string read(const Row& row) {
  // A set-uid program must not let its caller choose the code that it loads.
  const char* const value = secure_getenv(row.variable);
  if (value == nullptr || *value == '\0') {
    return row.fallback;
  }
  if (!allows(row, value)) {
    std::fprintf(stderr, "weft: ignoring %s=%s (expected: %s)\n", row.variable, value, row.values);
    return row.fallback;
  }
  return value;
}

using Values = std::array<std::string, rows.size()>;

Values* read_all() {
  auto* const values = new Values;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    (*values)[index] = read(rows[index]);
  }
  return values;
}

}  // namespace

std::string_view setting(Setting which) {
  // Never destroyed: our threads may outlive the host's static destructors.
  static const Values* const values = read_all();
  return (*values)[static_cast<std::size_t>(which)];
}

std::optional<std::uint64_t> number_setting(Setting which) { return parse_number(setting(which)); }

const char* variable_of(Setting which) { return rows[static_cast<std::size_t>(which)].variable; }

}  // namespace weft
