// Keeps the overflow of an integer that is converted to half.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

/// LLVM 22 takes the conversion of an integer for exact if its significant bits fit, whatever its
/// size. So `(float)(half)(x << 13)` would lose its infinity.
///
/// Requires: no InstCombine yet.
/// Ensures:  an integer that becomes a half passes through an operation that hides its origin.
void guard_half_overflow(llvm::Function& kernel);

}  // namespace weft
