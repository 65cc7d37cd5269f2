// The program binary: a module as applications store it. It holds no machine code, so it is cheap
// to hand out, runs on any processor, and outlives the version of Weft that wrote it.
#pragma once

#include <string>
#include <string_view>

#include "programs/build.hpp"

namespace weft {

/// Costs about as much as copying the IR.
std::string write_binary(const Module& module);

/// Throws CL_INVALID_BINARY, with the reason.
SharedModule read_binary(std::string_view binary, DeviceKind device);

}  // namespace weft
