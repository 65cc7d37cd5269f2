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

/// LLVM 22 takes any 16 bits from the top of a product of shorts out of `pmulhw`'s result, even if
/// the product is a long and they lie above that.
///
/// Ensures: no vector of longs is a product of two signed or two unsigned 16-bit numbers.
void multiply_shorts_as_ints(llvm::Function& function);

}  // namespace weft::cpu
