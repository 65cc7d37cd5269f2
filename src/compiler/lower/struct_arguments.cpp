#include "compiler/lower/struct_arguments.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/instructions.hpp"

namespace weft {
namespace {

using namespace llvm;

/// Whether the memory at `base` is only read, but for the copy that `filling` makes into it.
bool is_only_read(const Value* base, const MemCpyInst* filling = nullptr) {
  SmallVector<const Value*> pending = {base};
  SmallPtrSet<const Value*, 16> seen;
  while (!pending.empty()) {
    for (const Use& use : pending.pop_back_val()->uses()) {
      const auto* user = cast<Instruction>(use.getUser());
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user)) {
        if (seen.insert(user).second) pending.push_back(user);
        continue;
      }
      const auto* copy = dyn_cast<MemTransferInst>(user);
      const bool reads = isa<LoadInst, ICmpInst>(user) || (copy && &use == &copy->getRawSourceUse());
      if (!reads && user != filling && !user->isLifetimeStartOrEnd()) return false;
    }
  }
  return true;
}

std::uint64_t size_of(const llvm::Argument& parameter) {
  return parameter.getParent()->getDataLayout().getTypeAllocSize(parameter.getParamByValType());
}

void copy_on_entry(llvm::Argument& parameter) {
  BasicBlock& entry = parameter.getParent()->getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  AllocaInst* copy = builder.CreateAlloca(parameter.getParamByValType());
  copy->setAlignment(std::max(copy->getAlign(), parameter.getParamAlign().valueOrOne()));
  parameter.replaceAllUsesWith(copy);
  builder.CreateMemCpy(copy, copy->getAlign(), &parameter, parameter.getParamAlign(),
                       size_of(parameter));
}

/// Whether `copy` fills a private variable that could as well be `parameter` itself.
bool is_needless(const MemCpyInst& copy, const llvm::Argument& parameter) {
  const auto* variable = dyn_cast<AllocaInst>(copy.getRawDest());
  return variable && variable->getAlign() <= parameter.getParamAlign().valueOrOne() &&
         variable->getAllocationSize(copy.getDataLayout()) ==
             TypeSize::getFixed(size_of(parameter)) &&
         is_only_read(variable, &copy);
}

/// Returns whether it found a copy to remove, which may uncover copies of that copy.
bool remove_needless_copies(llvm::Argument& parameter) {
  SmallVector<MemCpyInst*> needless;
  for (User* user : parameter.users()) {
    auto* copy = dyn_cast<MemCpyInst>(user);
    if (copy && is_needless(*copy, parameter)) needless.push_back(copy);
  }
  for (MemCpyInst* copy : needless) {
    auto* variable = cast<AllocaInst>(copy->getRawDest());
    copy->eraseFromParent();
    for (User* user : make_early_inc_range(variable->users())) {
      if (auto* marker = dyn_cast<LifetimeIntrinsic>(user)) marker->eraseFromParent();
    }
    replace_and_erase(*variable, &parameter);
  }
  return !needless.empty();
}

}  // namespace

void share_struct_arguments(Function& kernel) {
  for (llvm::Argument& parameter : kernel.args()) {
    if (!parameter.hasByValAttr()) continue;
    if (is_only_read(&parameter)) {
      while (remove_needless_copies(parameter)) continue;
    } else {
      copy_on_entry(parameter);
    }
  }
}

}  // namespace weft
