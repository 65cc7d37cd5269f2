// An operation that gives every lane of a row the value that its first lane holds.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

llvm::Value* make_first_lane(llvm::IRBuilderBase& builder, llvm::Value* integer);
bool is_first_lane(const llvm::Value* value);

}  // namespace weft
