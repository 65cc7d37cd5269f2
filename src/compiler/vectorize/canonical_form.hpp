// The control flow that the analyses and the vectoriser expect.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/ir/forms.hpp"
#include "compiler/ir/pass_runner.hpp"

namespace weft {

/// Ensures: each loop has one entry. A function whose loops already do is left as it is.
void make_reducible(llvm::Function& function, PassRunner& passes);

/// Ensures: no unreachable block, no switch and at most one return; reducible loops in LCSSA form,
///          each with one edge into it and one latch. Loops may share their exit blocks, which
///          saves a mask for each.
void make_canonical(llvm::Function& function, PassRunner& passes);

/// The Form that make_canonical ensures.
llvm::Error canonical(const llvm::Function& function);

}  // namespace weft
