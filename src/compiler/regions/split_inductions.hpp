// Keeps loop counters out of the values that are saved across barriers.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

/// In a loop with a barrier, `i = id; ...; i += step` becomes `id + n` with `n = 0; ...; n +=
/// step`. The group then shares one `n`, and `i` is recomputed with its stride in plain view.
///
/// Requires: a body in make_canonical's form.
/// Keeps:    the CFG, and counters whose step differs within the group.
void split_inductions(llvm::Function& body);

}  // namespace weft
