// Says how a warp fares at each branch and each access to global memory.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/analysis/remarks.hpp"
#include "compiler/targets/nvptx/plan.hpp"

namespace weft::nvptx {

/// Requires: `kernel` is the code of one thread. A warp is taken to be a run of threads along x.
void remark_on_lines(llvm::Function& kernel, const Plan& plan, const Remarks& remarks);

}  // namespace weft::nvptx
