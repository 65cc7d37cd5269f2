// Compiles one file in this process and prints the code, for those who work on the compiler.
#pragma once

#include <span>
#include <string_view>

namespace weft {

/// Returns the exit status.
int compile_by_hand(std::span<const std::string_view> arguments);

}  // namespace weft
