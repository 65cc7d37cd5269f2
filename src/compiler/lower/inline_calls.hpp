// Inlines all that a kernel calls, but for its subroutines.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/Support/Error.h>

#include "contract/variant.hpp"

namespace weft {

/// Only functions that cannot be subroutines add up to this, as when each has a barrier.
inline constexpr std::uint64_t max_inlined_instructions = 4'000'000;
llvm::Error too_large_to_inline();

/// Whether `function` is left for later passes to deal with: an intrinsic, a primitive, a marker
/// of the checks' or printf.
bool stays_undefined(const llvm::Function& function);

/// Readies a function to be inlined, giving it a body if it has none.
using PrepareFunction = llvm::function_ref<llvm::Error(llvm::Function&)>;

/// Works from the kernel downwards, so each instruction of the result is copied once, and what a
/// call's constant operands rule out is never copied or prepared at all. That includes the formats
/// that a known image does not have.
///
/// Requires: no recursion. Each of `candidates` comes after all that it calls.
/// Ensures:  those of `candidates` that need not be inlined are subroutines. The only other
///           functions with a body are the kernel, and noinline builtins that map scalars to a
///           scalar, which are pure and internal.
llvm::Error inline_calls(llvm::Function& kernel, llvm::ArrayRef<llvm::Function*> candidates,
                         const LaunchFacts& facts, PrepareFunction prepare);

}  // namespace weft
