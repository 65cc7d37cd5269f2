// Keeps the driver's assembler from losing the sign of the least integer of a type.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace weft::nvptx {

/// The least integer is its own negative and its own absolute value. But driver 580 takes every
/// absolute value for positive, and may move a negation of one past a shift. It also works shorts
/// out in 32 bits, so an instruction that reads -32768 negated as signed gets 32768.
///
/// Ensures: the line of PTX is not `neg.s16`, `sub.s16` or an `abs` of an integer.
std::string wrap_least_integer(llvm::StringRef line);

}  // namespace weft::nvptx
