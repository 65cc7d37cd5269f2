// Finds the functions and variables that an instruction or a constant refers to.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/GlobalValue.h>

namespace weft {

/// The global values among the operands of `user`, and among those of its constants at any depth.
/// Each part is visited once: a few constants that share parts can spell out a huge one.
llvm::SmallVector<llvm::GlobalValue*, 4> globals_named_by(const llvm::User& user);

}  // namespace weft
