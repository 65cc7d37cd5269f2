// Keeps the driver's assembler from converting a float whose bits are stored in part.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace weft::nvptx {

/// PTX says that a store chops a register that is too wide. But where a floating-point instruction
/// has set it, driver 580 stores its value as an integer. A copy of the register is chopped.
///
/// Ensures: a line of PTX that stores less than its registers hold reads them through a `mov`.
std::string copy_before_narrow_store(llvm::StringRef line);

}  // namespace weft::nvptx
