#include "compiler/targets/nvptx/inline_ptx.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace weft::nvptx {
namespace {

using namespace llvm;

/// Operands are written with a dollar sign by now, so a percent sign starts a register's name. The
/// carry flag passes unseen from one statement to the next, so its users must stay in order.
constexpr StringLiteral signs_of_threads[] = {"%",   "sync", "shfl", "vote", "activemask",
                                              "bar", ".cc",  "addc", "subc", "madc"};

}  // namespace

void classify_inline_ptx(Function& kernel) {
  for (Instruction& instruction : instructions(kernel)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    if (!call || !call->isInlineAsm()) continue;
    const StringRef text = cast<InlineAsm>(call->getCalledOperand())->getAsmString();
    const bool sees_threads =
        any_of(signs_of_threads, [&](StringRef sign) { return text.contains(sign); });
    if (sees_threads || !call->onlyAccessesInaccessibleMemory()) {
      call->setConvergent();
    } else {
      call->setNotConvergent();
    }
  }
}

}  // namespace weft::nvptx
