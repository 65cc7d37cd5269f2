// Spells in another way the single instructions that the driver's assembler may get wrong.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace weft::nvptx {

/// Returns PTX that means the same as `line`. The source file has the table of faults.
std::string respell(llvm::StringRef line);

}  // namespace weft::nvptx
