// Copies tiles from global to shared memory without registers, by `cp.async`.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/PassManager.h>

namespace weft::nvptx {

/// Turns each read-only load that is only stored to shared memory into an asynchronous copy. The
/// thread waits for its copies before anything that could tell, and before a loop's next turn.
///
/// Requires: sm_80, and no more optimisation.
void copy_asynchronously(llvm::Function& kernel, llvm::FunctionAnalysisManager& analyses);

}  // namespace weft::nvptx
