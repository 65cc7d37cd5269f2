// Cuts a program down to what one kernel needs.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

namespace weft {

/// Ensures: the module is fully loaded, but the functions that `kernel` cannot reach were never
///          read. The program's other functions have names that no builtin has.
/// Keeps:   all global variables, since kernels must agree on their layout.
llvm::Error isolate_kernel(llvm::Function& kernel);

/// Ensures: `kernel` is the only external definition, and nothing is left that it does not use.
void remove_unused_globals(llvm::Function& kernel);

}  // namespace weft
