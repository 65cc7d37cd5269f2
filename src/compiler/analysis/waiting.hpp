// Loops in which one work-item may be waiting for another.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

namespace weft {

/// Returns an atomic or volatile read that steers a loop round it, or null. In lock step, a lane
/// that spins on a lock would starve the lane that holds it, so such code must run at width 1.
/// A loop that draws tickets from a counter waits for no one. Nor does one that retries a
/// compare-exchange with the value that it last saw: in each turn, some lane succeeds.
const llvm::Instruction* find_wait(const llvm::LoopInfo& loops);

}  // namespace weft
