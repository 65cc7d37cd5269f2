// Finds pairs of math operations that cost less together.
#pragma once

#include <llvm/IR/Function.h>

#include "contract/variant.hpp"

namespace weft {

/// The sine and cosine of one angle share their reduction in sincos. Where rsqrt has an
/// instruction, x / sqrt(y) needs neither a square root nor a division, which are the slowest
/// operations there are; the product is nearer the truth than the two are allowed to be.
///
/// Requires: variables promoted, but no inlining or launch facts yet, so that all variants decide
///           alike. No function of the program's has a builtin's name.
/// Keeps:    double division, and everything under -cl-opt-disable. Division and square root, if
///           the program asked for them correctly rounded.
void combine_math(llvm::Function& function, const Target& target);

}  // namespace weft
