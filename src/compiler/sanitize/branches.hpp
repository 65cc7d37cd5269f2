// Puts new and old instructions under a condition.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

/// Moves `builder` into a new block that runs only if `condition` holds, and returns the block that
/// tests it. Both lead on to the instruction that `builder` was at.
llvm::BasicBlock* enter_if(llvm::IRBuilderBase& builder, llvm::Value* condition);

/// Where `condition` is false, `instruction` is skipped and its result is zero.
void run_only_if(llvm::Instruction& instruction, llvm::Value* condition);

}  // namespace weft
