// The wide products of long arithmetic and random number generators.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::cpu {

/// x86 multiplies the even words of two vectors into longs. LLVM's back end would spread each
/// vector over two first, and multiply once more for the low halves.
///
/// Requires: all optimisation has run.
/// Ensures:  each vector's `mul_hi` of uints multiplies even and odd lanes where they lie, and the
///           low half of the same product comes from there too.
void multiply_in_place(llvm::Function& function);

}  // namespace weft::cpu
