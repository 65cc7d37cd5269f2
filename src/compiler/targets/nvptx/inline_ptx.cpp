#include "compiler/targets/nvptx/inline_ptx.hpp"

#include <llvm/ADT/StringExtras.h>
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

/// Undoes PtxConstraints, which wrote "=rf" for "=f".
void restore_constraints(CallInst& call) {
  const auto& old = *cast<InlineAsm>(call.getCalledOperand());
  SmallVector<std::string> constraints;
  for (const StringRef constraint : split(old.getConstraintString(), ',')) {
    const bool was_widened = constraint.starts_with("=") && constraint.drop_back().ends_with("r");
    constraints.push_back(was_widened ? (constraint.drop_back(2) + constraint.take_back()).str()
                                      : constraint.str());
  }
  call.setCalledOperand(InlineAsm::get(old.getFunctionType(), old.getAsmString(),
                                       join(constraints, ","), old.hasSideEffects()));
}

}  // namespace

void classify_inline_ptx(Function& kernel) {
  for (Instruction& instruction : instructions(kernel)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    if (!call || !call->isInlineAsm()) continue;
    restore_constraints(*call);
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
