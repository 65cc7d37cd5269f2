// Keeps the driver's assembler from merging two instructions that it would merge wrongly.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace weft::nvptx {

/// The source file has the table of pairs.
///
/// Ensures: the second of such a pair reads the first through a copy that the assembler keeps.
std::string separate_unsafe_pairs(llvm::StringRef ptx);

}  // namespace weft::nvptx
