// Private arrays that are used as stacks, as in a walk through a tree.
//
// Every private array starts at zero, which for one in memory costs a store for each few elements.
// A stack's zeros are never read: all that lies below its top has been pushed.
#pragma once

#include <llvm/IR/Dominators.h>

namespace weft::gpu {

/// Removes the filling of each array whose every load is proved to read what a later store wrote.
void drop_unread_fills(llvm::Function& function, const llvm::DominatorTree& dominators);

}  // namespace weft::gpu
