// Puts a kernel in the form that find_item_variance and `jam` need.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/ir/pass_runner.hpp"

namespace weft::nvptx {

/// Ensures: one return, no switch and no `unreachable`; each loop has a preheader; and a chain of
///          tests with a common way out, as at an image's border, is a single branch.
void prepare_to_jam(llvm::Function& kernel, PassRunner& passes);

}  // namespace weft::nvptx
