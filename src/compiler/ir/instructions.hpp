// Small questions that many passes ask of the IR.
#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace weft {

/// The instructions of one class, in order. A copy, so the caller may change the function.
template <typename Kind>
llvm::SmallVector<Kind*> all_of_kind(llvm::Function& function) {
  llvm::SmallVector<Kind*> found;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (auto* match = llvm::dyn_cast<Kind>(&instruction)) found.push_back(match);
  }
  return found;
}

/// The address operand of a load, a store or an atomic operation. Null for anything else.
inline llvm::Use* address_operand(llvm::Instruction& instruction) {
  if (llvm::isa<llvm::StoreInst>(instruction)) return &instruction.getOperandUse(1);
  if (llvm::isa<llvm::LoadInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
    return &instruction.getOperandUse(0);
  }
  return nullptr;
}

/// Whether the front end has recorded a build option, such as "weft.opt-disable".
inline bool has_option(const llvm::Module& module, llvm::StringRef flag) {
  const auto* value = llvm::mdconst::extract_or_null<llvm::ConstantInt>(module.getModuleFlag(flag));
  return value && !value->isZero();
}

inline void replace_and_erase(llvm::Instruction& instruction, llvm::Value* replacement) {
  instruction.replaceAllUsesWith(replacement);
  instruction.eraseFromParent();
}

}  // namespace weft
