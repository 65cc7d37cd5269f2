// Masks for processors without mask registers.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::cpu {

/// LLVM packs a vector of bools into 128 bits between blocks, and for any but the simplest logic,
/// and unpacks it again for each blend. This keeps masks as 32-bit lanes of all ones or all zeros,
/// which is what comparisons give and blends take.
///
/// Requires: no InstCombine afterwards, as it would undo this.
/// Keeps:    a comparison that is used directly in its own block, as for a minimum.
void widen_masks(llvm::Function& entry);

}  // namespace weft::cpu
