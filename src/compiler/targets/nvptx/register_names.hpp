// What the names that LLVM gives to the registers of PTX say.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace weft::nvptx {

/// Zero for an operand of any other kind, such as a constant.
inline unsigned bits_of_register(llvm::StringRef operand) {
  if (operand.starts_with("%rd")) return 64;
  if (operand.starts_with("%rs")) return 16;
  return operand.starts_with("%r") ? 32 : 0;
}

}  // namespace weft::nvptx
