// Runs Clang's front end in this process.
#pragma once

#include <llvm/IR/Module.h>

#include <memory>

#include "contract/messages.hpp"

namespace weft {

/// Gives spir64 IR on which no pass has run, or null on failure. Fills in the reply's log and what
/// it depends on.
std::unique_ptr<llvm::Module> compile_source(llvm::StringRef source, const BuildRequest& request,
                                             llvm::LLVMContext& context, BuildReply& reply);

}  // namespace weft
