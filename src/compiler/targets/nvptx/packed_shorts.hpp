// Keeps arithmetic on pairs of shorts away from the driver's assembler.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::nvptx {

/// From sm_90, LLVM adds two shorts with one `add.s16x2`. Driver 580 can lose that addition when
/// the halves of the sum are used apart.
///
/// Requires: no more optimisation, which could join the shorts again.
/// Ensures:  vectors of shorts are only moved, compared and combined bit by bit.
void unpack_short_arithmetic(llvm::Function& kernel);

}  // namespace weft::nvptx
