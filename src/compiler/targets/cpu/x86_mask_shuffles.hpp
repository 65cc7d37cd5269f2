// Keeps shuffles of masks from bringing in zeros, which LLVM 22 gets wrong for AVX-512.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::cpu {

/// Makes each such shuffle one that only moves lanes, and an `and` that clears the others.
///
/// The back end turns a shuffle that moves lanes down and fills up with zeros into a shift. If it
/// is of half a mask, it then shifts the whole one, and so brings in the other half's lanes.
///
/// Requires: all optimisation has run.
/// Keeps:    the CFG.
void clear_after_mask_shuffles(llvm::Function& function);

}  // namespace weft::cpu
