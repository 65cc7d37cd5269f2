// Removes the attributes that would let the optimiser break a program that works elsewhere.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

/// `restrict` does not hold across barriers, unset vector components are passed around freely,
/// and a kernel's fast-math attributes would spread to the builtins that are inlined into it.
///
/// Ensures: `function` and its calls keep only the attributes that say how values are passed, and
///          all but a kernel have the C calling convention.
/// Keeps:   the flags of instructions, and the attributes of intrinsics.
void drop_promises(llvm::Function& function);

}  // namespace weft
