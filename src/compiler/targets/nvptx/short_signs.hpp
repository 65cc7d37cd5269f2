// Keeps the driver's assembler from losing the sign of the least short.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace weft::nvptx {

/// In 16 bits, -32768 is its own negative and its own absolute value. But driver 580 works these
/// out in 32 bits, and an instruction that reads the result as signed then gets 32768.
///
/// Ensures: the line of PTX is not `neg.s16`, `sub.s16` or `abs.s16`.
std::string wrap_short_sign(llvm::StringRef line);

}  // namespace weft::nvptx
