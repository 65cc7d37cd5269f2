// Keeps an `int` counter in 32 bits, though its step is a `size_t`.
//
// In `i += get_local_size(0)`, the sum is made in 64 bits and cut down. InstCombine would move that
// cut below the loop's phi, and no analysis could then count the loop's turns.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::gpu {

/// Ensures: no sum or difference of a widened value is cut down to that value's type.
void narrow_counters(llvm::Function& function);

}  // namespace weft::gpu
