#pragma once

#include <llvm/Pass.h>

namespace weft::cpu {

/// A machine pass that keeps each masked load of AVX-512 an instruction of its own. It must run
/// before the peephole optimiser.
///
/// LLVM 22 folds such a load into any instruction that has the same mask. But one that moves
/// elements between lanes masks only its result: it reads the memory that the load left alone, and
/// so faults at a buffer's edge, or uses what is there in place of zeros.
llvm::Pass* keep_masked_loads_apart();

}  // namespace weft::cpu
