// Keeps the driver's assembler from negating a long that is shifted left by 31.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace weft::nvptx {

/// Driver 580 may turn a shift into a product, whose factor it works out as an `int`. So a shift by
/// 31 multiplies by -2^31. It leaves shifts of the two words as they are.
///
/// Ensures: the line of PTX is not `shl.b64` by 31.
std::string shift_long_by_words(llvm::StringRef line);

}  // namespace weft::nvptx
