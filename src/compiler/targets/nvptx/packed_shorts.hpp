// Keeps arithmetic on pairs of shorts away from the driver's assembler.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::nvptx {

/// From sm_90, the hardware adds and compares shorts in pairs. Driver 580 can lose such an addition
/// when the halves of the sum are used apart, and can invert a test of a 16-bit minimum or maximum.
///
/// Requires: no more optimisation, which could undo this.
/// Ensures:  vectors of shorts and bytes are only moved, compared and combined bit by bit;
///           every minimum and maximum of integers has at least 32 bits.
void unpack_short_arithmetic(llvm::Function& kernel);

}  // namespace weft::nvptx
