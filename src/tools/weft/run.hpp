// Starts a user's program with Weft as its only OpenCL platform.
#pragma once

#include <string>
#include <vector>

namespace weft {

/// Replaces this process with the program, which is looked up in PATH. Settings meant for it go in
/// the environment first. Throws if it cannot start.
[[noreturn]] void exec_on_weft(const std::vector<std::string>& words);

}  // namespace weft
