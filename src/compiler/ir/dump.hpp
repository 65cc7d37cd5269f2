// Shows the IR between the compiler's stages.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

/// If WEFT_DUMP names a folder, writes `module` to PROCESS-NUMBER-STAGE.ll there. The numbers count
/// up, so the files sort in the order of the stages. With WEFT_DUMP=- the IR goes to stderr.
void dump_stage(const llvm::Module& module, const llvm::Twine& stage);

}  // namespace weft
