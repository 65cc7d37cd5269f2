// Transpositions, in the two-source shuffles that processors have.
#pragma once

#include "compiler/vectorize/gang_builder.hpp"

namespace weft {

/// Vectors that hold whole records, one after another, become one vector for each field. There are
/// as many fields as vectors, and that is a power of two.
Values deinterleave(llvm::IRBuilderBase& ir, Values vectors);

/// The reverse of deinterleave.
Values interleave(llvm::IRBuilderBase& ir, Values fields);

/// With n vectors, transposes each n-by-n block that they form side by side. No element leaves its
/// 128 bits, which makes these the cheapest shuffles.
Values transpose_blocks(llvm::IRBuilderBase& ir, Values vectors);

}  // namespace weft
