// Keeps the sign of the zero that `x < 0 ? x : 0` gives for a negative zero.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

/// LLVM 22 selects the machine's minimum or maximum for such a choice, and that puts -0 below +0.
/// It leaves a choice alone whose two zeros differ in sign.
///
/// Requires: all optimisation has run.
/// Keeps:    `x > 0 ? x : 0`, for which the maximum is right.
void keep_chosen_zeros(llvm::Function& function);

}  // namespace weft
