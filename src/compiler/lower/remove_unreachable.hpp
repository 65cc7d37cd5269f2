// Makes a work-item that reaches `unreachable` or a trap return instead.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

/// Compilers that target OpenCL end their error paths this way, and expect the rest of the launch
/// to go on. A trap would end the host process.
///
/// Requires: a kernel with everything inlined, whose CFG has not been simplified.
/// Ensures:  no `unreachable` and no trap. A switch whose cases are complete gains no exit.
void remove_unreachable(llvm::Function& kernel);

}  // namespace weft
