// Keeps the driver's assembler from merging two instructions that it would merge wrongly.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace weft::nvptx {

/// The source file has the table of pairs.
///
/// Ensures: the first of such a pair is followed by a copy that the assembler does not see through.
std::string separate_unsafe_pairs(llvm::StringRef ptx);

}  // namespace weft::nvptx
