// Spares the unit that does a multiprocessor's logic, shifts and integer sums. It takes a warp only
// every other cycle, so it alone sets the pace of a hash.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::nvptx {

/// One `lop3` computes any function of three words. The assembler finds most of them by itself, but
/// takes two for a majority.
///
/// Requires: no more optimisation.
void merge_logic(llvm::Function& function);

/// Where the kernel mixes_bits, computes `a + b` as `a * 1 + b`, on the multiplier that stands
/// idle. Sums with a constant are left to the assembler.
///
/// Requires: no more optimisation.
void add_on_multiplier(llvm::Function& kernel);

}  // namespace weft::nvptx
