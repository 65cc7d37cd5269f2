// Keeps some patterns from LLVM 22's instruction selection for PTX, which gets them wrong.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::nvptx {

/// A load of 128 bytes or more that is only stored, such as a `double16`, would become a loop over
/// bytes at the store. That overlooks what has been written since, and that the two may overlap.
///
/// Ensures: no store takes such a vector straight from its load. An array or a struct, which may be
///          too large for registers, is still looped over, but nothing is written in between.
void keep_wide_loads_from_their_stores(llvm::Function& function);

/// A `memmove` from one address space to another would be dropped, unless it is short.
///
/// Ensures: both addresses of each are in one space.
void move_within_one_space(llvm::Function& function);

/// A shift into the sign bit that is then extended would become a product with the least integer,
/// which has the other sign.
///
/// Ensures: no such shift claims that it cannot overflow.
void keep_shifts_into_the_sign(llvm::Function& function);

}  // namespace weft::nvptx
