// Keeps the driver's assembler from mistaking the high half of a register for something else.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace weft::nvptx {

/// Driver 580 leaves two shorts in the register that they came in. Where a whole warp has the same
/// value, it may then read the low half of the following register for the high half of this one.
///
/// Ensures: the line of PTX takes the high short of a word only by a shift.
std::string shift_out_high_shorts(llvm::StringRef line);

/// Driver 580 takes the high word of a long product for the product itself. So in a loop it may
/// turn `mul_hi(i, a) * b` into `i * mul_hi(a, b)`.
///
/// Ensures: the line of PTX takes the high word of a long only by a shift.
std::string shift_out_high_word(llvm::StringRef line);

/// Driver 580 drops an instruction as a repeat if only the high word of its operand has changed.
///
/// Ensures: if the line of PTX rounds 64 bits, it sets their low word anew for each high word.
std::string tie_words_of_converted_long(llvm::StringRef line);

}  // namespace weft::nvptx
