// Hides values from LLVM 22's instruction selection for x86, where it would merge them wrongly.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/IRBuilder.h>

namespace weft::cpu {

/// A copy of a vector of ints or longs that costs nothing, and that selection does not see through.
llvm::Value* hide_origin(llvm::IRBuilder<>& builder, llvm::Value* lanes);

/// If the factors are shorts, any 16 bits from the top of their product would be taken out of
/// `pmulhw`'s result, even if the product is a long and they lie above that.
///
/// Requires: all optimisation has run.
/// Ensures:  no vector of longs is shifted right straight from its multiplication.
void hide_shifted_products(llvm::Function& function);

/// `(x & C) | (y & ~C)` under a mask that keeps x or y in the other lanes would become one
/// `vpternlog`, whose table is for another order of the operands.
///
/// Requires: all optimisation has run.
/// Ensures:  no choice between vectors takes such a merge straight from its operation.
void hide_chosen_bit_merges(llvm::Function& function);

/// Without mask registers, a masked load is split into registers. One whose part of the mask is
/// found to be constant only then may read all its lanes, though none is set.
///
/// Requires: all optimisation has run.
/// Ensures:  a load's mask is a constant, or nothing is known of any lane.
void hide_masks_of_loads(llvm::Function& function);

}  // namespace weft::cpu
