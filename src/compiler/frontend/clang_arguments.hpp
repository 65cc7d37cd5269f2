// The command line of Clang's front end, from a build's options and the table of features.
#pragma once

#include <string>
#include <vector>

#include "contract/messages.hpp"

namespace weft {

/// What build logs call a program's source. It seems to lie in the working directory.
inline constexpr const char* source_name = "program.cl";

/// The arguments that follow `clang -cc1`.
std::vector<std::string> clang_arguments(const BuildRequest& request);

}  // namespace weft
