// Keeps the driver's assembler from taking a long's left shift for something that it is not.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <bitset>
#include <string>

namespace weft::nvptx {

using ShiftCounts = std::bitset<64>;

/// The counts by which driver 580 may get a left shift of a long wrong in this PTX.
///   - It may turn a shift into a product, whose factor it works out as an `int`. So a shift by 31
///     multiplies by -2^31.
///   - It takes two shifts whose counts add up to 64 for a rotation, even if one is subtracted from
///     the other or the right shift is signed.
ShiftCounts unsafe_long_shifts(llvm::StringRef ptx);

/// The assembler leaves shifts of the two words as they are.
///
/// Ensures: the line of PTX is not `shl.b64` by one of `counts`.
std::string shift_long_by_words(llvm::StringRef line, ShiftCounts counts);

}  // namespace weft::nvptx
