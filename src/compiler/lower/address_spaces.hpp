// Finds the named address space behind each generic pointer.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/ir/pass_runner.hpp"

namespace weft {

/// Requires: everything inlined and SROA run.
/// Ensures:  an access, volatile or not, goes through a generic pointer only if its space is not
///           known. __weft_is_local and __weft_is_private are folded where it is.
void infer_address_spaces(llvm::Function& kernel, PassRunner& runner);

}  // namespace weft
