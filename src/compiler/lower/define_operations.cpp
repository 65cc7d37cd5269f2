#include "compiler/lower/define_operations.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/forms.hpp"
#include "compiler/ir/instructions.hpp"

namespace weft {
namespace {

using namespace llvm;

/// An operand that must lie below a limit.
struct Bounded {
  unsigned operand;
  unsigned limit;
};

std::optional<Bounded> bounded_operand(const Instruction& instruction) {
  if (instruction.isShift()) return Bounded{1, instruction.getType()->getScalarSizeInBits()};
  if (!isa<ExtractElementInst, InsertElementInst>(instruction)) return std::nullopt;
  return Bounded{instruction.getNumOperands() - 1,
                 cast<FixedVectorType>(instruction.getOperand(0)->getType())->getNumElements()};
}

bool may_exceed(const Instruction& instruction, Bounded bounded) {
  const Value* operand = instruction.getOperand(bounded.operand);
  return computeKnownBits(operand, instruction.getDataLayout()).getMaxValue().uge(bounded.limit) &&
         computeConstantRange(operand, /*ForSigned=*/false).getUnsignedMax().uge(bounded.limit);
}

/// The intrinsic that always has a result, for an instruction that may not.
Intrinsic::ID total_counterpart(const Instruction& instruction) {
  if (isa<FPToSIInst>(instruction)) return Intrinsic::fptosi_sat;
  if (isa<FPToUIInst>(instruction)) return Intrinsic::fptoui_sat;
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  switch (call ? call->getIntrinsicID() : Intrinsic::not_intrinsic) {
    case Intrinsic::minnum: return Intrinsic::minimumnum;
    case Intrinsic::maxnum: return Intrinsic::maximumnum;
    default: return Intrinsic::not_intrinsic;
  }
}

/// These take a second operand that says whether one value of the first gives poison.
bool excludes_a_value(const Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  return call &&
         is_contained({Intrinsic::abs, Intrinsic::ctlz, Intrinsic::cttz}, call->getIntrinsicID()) &&
         cast<ConstantInt>(call->getArgOperand(1))->isOne();
}

/// `.hi` and `.odd` take a 3-vector for one of four components.
bool names_missing_fourth(const Instruction& instruction, Bounded bounded) {
  const auto* index = dyn_cast<ConstantInt>(instruction.getOperand(bounded.operand));
  return !instruction.isShift() && bounded.limit == 3 && index && index->equalsInt(3);
}

void define(Instruction& instruction) {
  IRBuilder<> builder(&instruction);
  const std::optional<Bounded> bounded = bounded_operand(instruction);
  if (bounded && names_missing_fourth(instruction, *bounded)) {
    replace_and_erase(instruction, isa<InsertElementInst>(instruction)
                                       ? instruction.getOperand(0)
                                       : Constant::getNullValue(instruction.getType()));
  } else if (bounded) {
    Use& operand = instruction.getOperandUse(bounded->operand);
    Type* type = operand->getType();
    operand = isPowerOf2_32(bounded->limit)
                  ? builder.CreateAnd(operand, bounded->limit - 1)
                  : builder.CreateURem(operand, ConstantInt::get(type, bounded->limit));
  } else if (excludes_a_value(instruction)) {
    instruction.setOperand(1, builder.getFalse());
  } else {
    auto* call = dyn_cast<CallInst>(&instruction);
    const SmallVector<Value*> operands(call ? call->args() : instruction.operands());
    replace_and_erase(
        instruction,
        builder.CreateIntrinsic(instruction.getType(), total_counterpart(instruction), operands));
  }
}

}  // namespace

bool is_partial(const Instruction& instruction) {
  if (const auto bounded = bounded_operand(instruction)) return may_exceed(instruction, *bounded);
  return total_counterpart(instruction) != Intrinsic::not_intrinsic ||
         excludes_a_value(instruction);
}

bool has_a_bound(const Instruction& instruction) {
  return bounded_operand(instruction).has_value();
}

void define_operations(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (is_partial(instruction)) define(instruction);
  }
}

Error without_partial_operations(const Function& function) {
  return forbid(function, "no result for some operands", is_partial);
}

}  // namespace weft
