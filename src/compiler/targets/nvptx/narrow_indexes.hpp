// Keeps the back end's vectoriser of loads and stores from taking two addresses for neighbours.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::nvptx {

/// Where scalar evolution cannot say how far apart two addresses are, LLVM 22 compares their
/// indexes from before they were extended. It overlooks that the elements may differ in size, and
/// lets the distance wrap. So it takes `p[i]` to be the first byte of `((uchar4*)p)[i]`.
///
/// Ensures: the last index of no address is an extension.
void hide_narrow_indexes(llvm::Function& function);

}  // namespace weft::nvptx
