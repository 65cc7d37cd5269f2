// Gives constants in memory a form whose bytes the back end writes correctly.
#pragma once

#include <llvm/IR/Module.h>

namespace weft::nvptx {

/// LLVM 22 leaves out the padding of a vector of three, so all that follows it in a table moves up.
/// It also writes a lone `half` as a double.
///
/// Ensures: each variable with a first value is an array or a struct, and holds no vector of three.
/// Keeps:   the place of every byte.
void spell_out_constant_data(llvm::Module& module);

}  // namespace weft::nvptx
