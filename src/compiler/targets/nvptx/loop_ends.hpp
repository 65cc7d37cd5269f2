// Keeps the driver's assembler from running a loop past an end that lies at 2^31 or 2^63.
#pragma once

#include <llvm/Pass.h>

namespace weft::nvptx {

/// To unroll a loop that runs while `i != n`, driver 580 tests `i < n - 3`, with signs. Where that
/// difference wraps, the loop never ends. A count of what is left ends at zero, where none does.
///
/// Ensures: a loop that may be unrolled does not compare a counter of constant step for equality
///          with a number that may lie where the sign changes.
llvm::Pass* pass_to_end_loops_at_zero();

}  // namespace weft::nvptx
