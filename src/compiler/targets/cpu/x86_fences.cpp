#include "compiler/targets/cpu/x86_fences.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/instructions.hpp"

namespace weft::cpu {
namespace {

using namespace llvm;
using namespace PatternMatch;

/// Selection looks past these.
Value* past_copies(Value* value) {
  while (isa<BitCastInst, FreezeInst>(value)) value = cast<Instruction>(value)->getOperand(0);
  return value;
}

bool may_merge_bits(Value* value) {
  auto* join = dyn_cast<BinaryOperator>(past_copies(value));
  const auto is_masked = [](Value* part) {
    return match(past_copies(part), m_c_And(m_Value(), m_Constant()));
  };
  return join &&
         is_contained({Instruction::Or, Instruction::Xor, Instruction::Add}, join->getOpcode()) &&
         any_of(join->operand_values(), is_masked);
}

void hide(Use& use) {
  IRBuilder<> builder(cast<Instruction>(use.getUser()));
  use.set(hide_origin(builder, use));
}

}  // namespace

Value* hide_origin(IRBuilder<>& builder, Value* lanes) {
  const bool are_longs = lanes->getType()->getScalarSizeInBits() == 64;
  Type* floats =
      lanes->getType()->getWithNewType(are_longs ? builder.getDoubleTy() : builder.getFloatTy());
  Value* fenced = builder.CreateArithmeticFence(builder.CreateBitCast(lanes, floats), floats);
  return builder.CreateBitCast(fenced, lanes->getType());
}

void hide_shifted_products(Function& function) {
  for (BinaryOperator* shift : all_of_kind<BinaryOperator>(function)) {
    Type* type = shift->getType();
    if (type->isVectorTy() && type->isIntOrIntVectorTy(64) &&
        match(shift, m_Shr(m_Value(), m_Value())) &&
        match(past_copies(shift->getOperand(0)), m_Mul(m_Value(), m_Value()))) {
      hide(shift->getOperandUse(0));
    }
  }
}

void hide_chosen_bit_merges(Function& function) {
  for (SelectInst* choice : all_of_kind<SelectInst>(function)) {
    const unsigned bits = choice->getType()->getScalarSizeInBits();
    if (!choice->getType()->isVectorTy() || (bits != 32 && bits != 64)) continue;
    for (Use& arm : drop_begin(choice->operands())) {
      if (may_merge_bits(arm)) hide(arm);
    }
  }
}

void hide_masks_of_loads(Function& function) {
  for (IntrinsicInst* load : all_of_kind<IntrinsicInst>(function)) {
    if (load->getIntrinsicID() != Intrinsic::masked_load) continue;
    Use& mask = load->getArgOperandUse(1);
    if (isa<Constant>(mask)) continue;
    IRBuilder<> builder(load);
    // The instruction reads only the signs, so a wide mask serves as it is.
    Value* signs = nullptr;
    if (!match(mask.get(), m_SpecificICmp(CmpInst::ICMP_SLT, m_Value(signs), m_Zero())) ||
        !signs->getType()->isIntOrIntVectorTy(32)) {
      const unsigned bits = load->getType()->getScalarSizeInBits() == 64 ? 64 : 32;
      signs = builder.CreateSExt(mask, mask->getType()->getWithNewBitWidth(bits));
    }
    mask.set(builder.CreateIsNeg(hide_origin(builder, signs)));
  }
}

}  // namespace weft::cpu
