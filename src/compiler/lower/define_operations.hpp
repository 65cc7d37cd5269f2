// Gives a result to each operation that LLVM leaves without one for some operands.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/Support/Error.h>

namespace weft {

/// Whether LLVM gives `instruction` no result, or a choice of results, for some operands that it
/// may have. Division is guard_division's.
bool is_partial(const llvm::Instruction& instruction);

/// Whether `instruction` has a shift count or a subscript, which must lie below a width.
bool has_a_bound(const llvm::Instruction& instruction);

/// A tuned variant folds at compile time what a quick one leaves to the processor, so both must
/// have the same rule to follow:
///   - a conversion from float to integer saturates, and gives 0 for a NaN;
///   - a shift's count, and a vector's subscript, are taken modulo the width;
///   - `fmin` and `fmax` put -0 below +0, and pass over any NaN;
///   - `abs` wraps, and zero has as many leading and trailing zeros as it has bits.
///
/// Requires: no optimisation yet.
/// Ensures:  no instruction is_partial.
/// Keeps:    the CFG.
void define_operations(llvm::Function& function);

/// The Form that define_operations ensures.
llvm::Error without_partial_operations(const llvm::Function& function);

}  // namespace weft
