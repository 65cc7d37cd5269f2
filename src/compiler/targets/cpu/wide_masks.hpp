// Masks for processors without mask registers.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::cpu {

/// Between blocks, LLVM packs a vector of bools into 128 bits, and unpacks it again for each blend.
/// This carries them as 32-bit lanes, which is what comparisons give and blends take.
///
/// Run it last: InstCombine would undo it.
void widen_masks(llvm::Function& entry);

}  // namespace weft::cpu
