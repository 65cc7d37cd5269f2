// Helps loops in which each work-item walks along a row of its own.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/ir/pass_runner.hpp"
#include "compiler/regions/body.hpp"

namespace weft::cpu {

/// `a[row * n + k]` is a gather in every turn. Unrolled, a lane reads several turns' elements with
/// one load, and a transposition hands them out. Returns whether any loop was unrolled.
///
/// Requires: make_canonical's form.
bool unroll_row_walks(llvm::Function& body, const Axes& axes, unsigned width, PassRunner& passes);

}  // namespace weft::cpu
