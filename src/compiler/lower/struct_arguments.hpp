// Lets all work-items share the argument block's copy of a struct.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

/// Each work-item owns its by-value arguments, but few kernels write to them.
///
/// Requires: everything inlined and SROA run.
/// Ensures:  no byval parameter is written through or escapes: such a one is copied first. A
///           private copy of a parameter that is only read is replaced by the parameter.
void share_struct_arguments(llvm::Function& kernel);

}  // namespace weft
