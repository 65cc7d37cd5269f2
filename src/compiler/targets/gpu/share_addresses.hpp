// Lets accesses that lie a constant distance apart share one address.
//
// An instruction adds a constant to its address for nothing, and the back end merges accesses only
// if it can see that they touch. But indices hide constants behind products and conversions that
// may wrap. In a buffer below 2 GiB, and in shared memory, that cannot matter: two valid addresses
// are as far apart as 32-bit arithmetic says.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/PassManager.h>

#include "compiler/ir/job.hpp"

namespace weft::gpu {

/// Also gives each such access the alignment that its offset implies.
///
/// Requires: loops are unrolled as far as they will be.
/// Ensures:  the index arithmetic that is no longer needed is dead, but not removed.
void share_addresses(llvm::Function& kernel, const Job& job,
                     llvm::FunctionAnalysisManager& analyses);

/// Spells `(id + 64) >> 4` as `(id >> 4) + 4`, so that the rows of a tile are seen to differ by a
/// constant. Common subexpressions should be merged between this and share_addresses.
void lift_constants_out_of_shifts(llvm::Function& kernel);

}  // namespace weft::gpu
