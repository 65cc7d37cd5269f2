// Converts bytes and shorts to float without the conversion unit.
//
// That unit has an eighth of the throughput of the adders, and so bounds most work on pixels. A
// small integer that is added to the bits of 1.5 * 2^23 lands in the low bits of its fraction, and
// subtracting the constant again leaves the integer, exactly.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::nvptx {

void convert_by_addition(llvm::Function& kernel);

}  // namespace weft::nvptx
