// Guards each access to memory with a test of its pointer.
#pragma once

#include "compiler/sanitize/hooks.hpp"
#include "contract/signature.hpp"

namespace weft {

/// All of the kernel's, but for those to the builtins' own memory.
llvm::SmallVector<llvm::Instruction*> accesses_to_check(llvm::Function& kernel);

void check_accesses(llvm::ArrayRef<llvm::Instruction*> accesses, llvm::Function& kernel,
                    const KernelSignature& signature, Hooks& hooks);

}  // namespace weft
