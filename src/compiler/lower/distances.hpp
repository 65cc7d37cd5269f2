// Keeps LLVM's back ends from the unsigned distances that they would compute wrongly.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

/// A back end merges `max - min`, or a choice between the two differences, into one operation. If
/// the machine lacks that and the operands' known bits tell which is greater, LLVM 22 takes the
/// magnitude of a signed difference, which is wrong from half the type's range on.
///
/// Requires: all optimisation has run.
/// Ensures:  neither form is left for a vector of longs, or for integers of 128 bits.
void spell_out_distances(llvm::Function& function);

}  // namespace weft
