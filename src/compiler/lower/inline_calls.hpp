// Inlines all that a kernel calls.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/Support/Error.h>

#include "contract/variant.hpp"

namespace weft {

/// Whether `function` is left for later passes to deal with: an intrinsic, a primitive, a marker
/// of the checks' or printf.
bool stays_undefined(const llvm::Function& function);

/// Readies a function to be inlined, giving it a body if it has none.
using PrepareFunction = llvm::function_ref<llvm::Error(llvm::Function&)>;

/// Works from the kernel downwards, so each instruction of the result is copied once, and what a
/// call's constant operands rule out is never copied or prepared at all. That includes the formats
/// that a known image does not have.
///
/// Requires: no recursion.
/// Ensures:  the only calls of defined functions are those of noinline builtins that map scalars to
///           a scalar. They are pure and internal, and the same holds within them.
llvm::Error inline_calls(llvm::Function& kernel, const LaunchFacts& facts, PrepareFunction prepare);

}  // namespace weft
