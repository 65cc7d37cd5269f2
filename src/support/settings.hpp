// The environment variables of settings.def, each read once.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace weft {

enum class Setting : std::uint8_t {
#define SETTING(identifier, ...) identifier,
#include "support/settings.def"
#undef SETTING
};

/// The variable's value, or its default if it is unset or empty. The text ends in a null and is
/// never freed. A value that the table does not allow gets one warning on stderr, and the default.
std::string_view setting(Setting which);

/// The value of a "number" setting, or nothing if it is unset and has no default.
std::optional<std::uint64_t> number_setting(Setting which);

/// The name of the environment variable.
const char* variable_of(Setting which);

}  // namespace weft
