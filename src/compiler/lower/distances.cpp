#include "compiler/lower/distances.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

#include <algorithm>

#include "compiler/ir/instructions.hpp"

namespace weft {
namespace {

using namespace llvm;

bool is_wide(const Value& value) {
  const Type* type = value.getType();
  return type->isIntOrIntVectorTy() && type->getScalarSizeInBits() > (type->isVectorTy() ? 32 : 64);
}

/// The first of two extremes is the operand that the second is not.
void derive_first_extreme(BinaryOperator& difference) {
  auto* first = dyn_cast<MinMaxIntrinsic>(difference.getOperand(0));
  auto* second = dyn_cast<MinMaxIntrinsic>(difference.getOperand(1));
  if (difference.getOpcode() != Instruction::Sub || !first || !second || first->isSigned() ||
      first->getIntrinsicID() != getInverseMinMaxIntrinsic(second->getIntrinsicID()) ||
      !std::ranges::is_permutation(first->args(), second->args(), {}, &Use::get, &Use::get)) {
    return;
  }
  IRBuilder<> builder(&difference);
  Value* both = builder.CreateXor(first->getLHS(), first->getRHS());
  difference.setOperand(0, builder.CreateXor(both, second));
}

void negate_by_mask(SelectInst& choice) {
  Value* condition = choice.getCondition();
  Type* type = choice.getType();
  if (condition->getType()->isVectorTy() != type->isVectorTy() ||
      !isKnownNegation(choice.getTrueValue(), choice.getFalseValue())) {
    return;
  }
  // The difference that was not chosen was free to wrap.
  if (auto* difference = dyn_cast<Instruction>(choice.getFalseValue())) {
    difference->dropPoisonGeneratingFlags();
  }
  IRBuilder<> builder(&choice);
  Value* mask = builder.CreateSExt(condition, type);
  Value* flipped = builder.CreateXor(choice.getFalseValue(), mask);
  replace_and_erase(choice, builder.CreateSub(flipped, mask));
}

}  // namespace

void spell_out_distances(Function& function) {
  for (BinaryOperator* difference : all_of_kind<BinaryOperator>(function)) {
    if (is_wide(*difference)) derive_first_extreme(*difference);
  }
  for (SelectInst* choice : all_of_kind<SelectInst>(function)) {
    if (is_wide(*choice)) negate_by_mask(*choice);
  }
}

}  // namespace weft
