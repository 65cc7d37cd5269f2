// Calls of the library that are made once for all the lanes of a gang, and not once for each.
//
// In scalar code such a call has *shared* operands, which are alike throughout a group, and the
// work-item's *own*, and it answers yes or no. What is called in the end is
//
//     uint32_t callee(shared..., uint32_t lanes, const Own* own...);
//
// Bit n of `lanes` and of the result, and element n of each array, belong to lane n. At least one
// lane is active.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

/// Returns the work-item's answer, an i1. The callee may touch none of the kernel's memory.
llvm::Value* create_gang_call(llvm::IRBuilderBase& builder, llvm::Value* callee,
                              llvm::ArrayRef<llvm::Value*> shared,
                              llvm::ArrayRef<llvm::Value*> own);

bool is_gang_call(const llvm::Instruction& instruction);

/// A copy of `call` for the lanes of the mask `active`. `widen` gives each operand as a vector, or
/// as a scalar if it is uniform. Returns a mask.
llvm::Value* widen_gang_call(llvm::IRBuilderBase& builder, const llvm::CallInst& call,
                             llvm::Value* active,
                             llvm::function_ref<llvm::Value*(llvm::Value*)> widen);

/// Ensures: each gang call, widened or not, is a plain call. They all share one place on the stack
///          for their arrays.
void lower_gang_calls(llvm::Function& entry);

}  // namespace weft
