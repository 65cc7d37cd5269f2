// Estimates a thread's registers, and how many threads a multiprocessor can then hold.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/analysis/remarks.hpp"

namespace weft::nvptx {

/// PTX has unlimited registers, and only the driver allocates real ones. The estimate is the most
/// 32-bit words that are live at once.
void remark_on_occupancy(const llvm::Function& kernel, const Target& target,
                         const Remarks& remarks);

}  // namespace weft::nvptx
