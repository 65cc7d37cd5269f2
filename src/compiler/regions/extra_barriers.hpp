// Keeps the regions of a kernel from repeating one another's code.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

/// A region holds all the code that can follow its barrier, so n conditional barriers in a row
/// would come to n² blocks. A barrier where the whole group meets anyway changes no result, and
/// ends the regions that reach it.
///
/// Requires: a body in make_canonical's form.
/// Keeps:    the CFG, and code that only a few regions share.
void add_barriers_at_joins(llvm::Function& body);

}  // namespace weft
