#include "compiler/targets/cpu/x86_mask_shuffles.hpp"

#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/instructions.hpp"

namespace weft::cpu {
namespace {

using namespace llvm;

void clear_after(ShuffleVectorInst& shuffle) {
  const unsigned fixed = isa<Constant>(shuffle.getOperand(0)) ? 0 : 1;
  const auto* filler = dyn_cast<Constant>(shuffle.getOperand(fixed));
  if (!filler) return;
  const unsigned width = cast<FixedVectorType>(filler->getType())->getNumElements();
  const int variable_lane = fixed == 0 ? static_cast<int>(width) : 0;

  IRBuilder<> builder(&shuffle);
  SmallVector<int> picks(shuffle.getShuffleMask());
  SmallVector<Constant*> kept;
  for (int& pick : picks) {
    const bool is_zero = pick != PoisonMaskElem && pick / width == fixed &&
                         filler->getAggregateElement(pick % width)->isNullValue();
    if (is_zero) pick = variable_lane;
    kept.push_back(builder.getInt1(!is_zero));
  }
  if (!is_contained(kept, builder.getFalse())) return;
  Value* moved = builder.CreateShuffleVector(shuffle.getOperand(0), shuffle.getOperand(1), picks);
  replace_and_erase(shuffle, builder.CreateAnd(moved, ConstantVector::get(kept)));
}

}  // namespace

void clear_after_mask_shuffles(Function& function) {
  for (ShuffleVectorInst* shuffle : all_of_kind<ShuffleVectorInst>(function)) {
    if (shuffle->getType()->isIntOrIntVectorTy(1)) clear_after(*shuffle);
  }
}

}  // namespace weft::cpu
