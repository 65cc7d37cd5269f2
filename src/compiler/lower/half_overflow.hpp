// Keeps the optimiser from losing the overflow of a conversion to half.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

/// LLVM 22 takes an integer with few significant bits, such as `i << 15`, to be exact as a half,
/// though it may be too large. Widening that half then gives the integer, and not infinity.
///
/// Ensures: each conversion to half is read through `llvm.canonicalize`, which hides its source.
void hide_conversions_to_half(llvm::Function& function);

/// Requires: no more optimisation.
void reveal_conversions_to_half(llvm::Function& function);

}  // namespace weft
