// Combines a warp's 16-bit atomic exchanges on one address.
//
// The hardware has no such exchange, so it becomes a loop of compare-and-swap, in which one thread
// wins each round. Lanes with the same address can instead take their turns among themselves: each
// receives the value of the lane before it, and only the first goes to memory, with the last value.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::nvptx {

/// Requires: the code of one thread, on which order_atomics has run.
void combine_narrow_exchanges(llvm::Function& kernel);

}  // namespace weft::nvptx
