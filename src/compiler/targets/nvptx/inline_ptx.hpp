// Sorts a kernel's inline PTX into plain arithmetic and the rest.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::nvptx {

/// Clang marks all of it convergent, which would pin even a rotate in place.
///
/// Ensures: constraints are as the source wrote them. Inline PTX is convergent just if it reads a
///          special register or works with other threads.
void classify_inline_ptx(llvm::Function& kernel);

}  // namespace weft::nvptx
