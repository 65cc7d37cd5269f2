#include "compiler/targets/cpu/wide_masks.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/instructions.hpp"
#include "compiler/targets/cpu/x86_fences.hpp"

namespace weft::cpu {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr unsigned lane_bits = 32;
/// Longer masks belong to vectors of bytes or shorts, whose logic is best left narrow.
constexpr unsigned max_logic_lanes = 8;

bool is_mask(const Value& value) {
  return value.getType()->isVectorTy() && value.getType()->isIntOrIntVectorTy(1);
}

/// Whether `value` is a mask made of other masks, which can as well be made of their wide forms.
bool is_logic(const Value& value) {
  if (!is_mask(value)) return false;
  if (isa<PHINode>(value)) return true;
  if (cast<FixedVectorType>(value.getType())->getNumElements() > max_logic_lanes) return false;
  return isa<SelectInst, ShuffleVectorInst, FreezeInst>(value) ||
         match(&value, m_BitwiseLogic(m_Value(), m_Value()));
}

/// x86 has only the opposite of these. A negation is free where it meets an `and`.
bool is_negated(CmpInst::Predicate predicate) {
  return CmpInst::isUnordered(predicate) ||
         is_contained({CmpInst::ICMP_NE, CmpInst::ICMP_UGT, CmpInst::ICMP_ULT, CmpInst::ICMP_SGE,
                       CmpInst::ICMP_SLE},
                      predicate);
}

class MaskWidener {
 public:
  void run(Function& entry) {
    const auto masks =
        to_vector(make_pointer_range(make_filter_range(instructions(entry), is_mask)));
    for (Instruction* mask : masks) {
      for (Use* use : to_vector(make_pointer_range(mask->uses()))) {
        const auto& user = cast<Instruction>(*use->getUser());
        const bool is_direct = user.getParent() == mask->getParent() && !is_logic(*mask);
        if (!is_logic(user) && !is_direct) use_wide_form(*use);
      }
    }
    complete_phis();
    remove_narrow_logic(masks);
  }

 private:
  void use_wide_form(Use& use) {
    auto& user = cast<Instruction>(*use.getUser());
    Value* lanes = wide(use.get());
    IRBuilder<> builder(&user);
    if (Value* simpler = without_blend(builder, user, lanes)) {
      replace_and_erase(user, simpler);
    } else {
      use.set(builder.CreateIsNeg(lanes));
    }
  }

  /// What `user` computes from its mask, if plain arithmetic on the wide form gives that.
  static Value* without_blend(IRBuilder<>& builder, Instruction& user, Value* lanes) {
    Type* type = user.getType();
    if (!type->isVectorTy() || type->getScalarSizeInBits() != lane_bits) return nullptr;
    if (isa<SExtInst>(user)) return lanes;
    if (isa<ZExtInst>(user)) return builder.CreateNeg(lanes);
    Value* kept = nullptr;
    if (match(&user, m_Select(m_Value(), m_Zero(), m_Value(kept)))) {
      lanes = builder.CreateNot(lanes);
    } else if (!match(&user, m_Select(m_Value(), m_Value(kept), m_Zero()))) {
      return nullptr;
    }
    Value* bits = builder.CreateBitCast(builder.CreateFreeze(kept), lanes->getType());
    return builder.CreateBitCast(builder.CreateAnd(lanes, bits), type);
  }

  /// No lane of the result is poison, so `and` and `or` may stand in for selects.
  Value* wide(Value* mask) {
    if (Value* known = wide_.lookup(mask)) return known;
    Type* type = mask->getType()->getWithNewBitWidth(lane_bits);
    IRBuilder<> builder(mask->getContext());
    if (auto* constant = dyn_cast<Constant>(mask)) {
      if (isa<UndefValue>(constant)) return Constant::getNullValue(type);
      return builder.CreateSExt(Constant::replaceUndefsWith(constant, builder.getFalse()), type);
    }
    if (auto* phi = dyn_cast<PHINode>(mask)) {
      incomplete_.push_back(phi);
      return wide_[mask] = PHINode::Create(type, phi->getNumOperands(), "", phi->getIterator());
    }
    if (auto* parameter = dyn_cast<llvm::Argument>(mask)) {
      builder.SetInsertPointPastAllocas(parameter->getParent());
      return wide_[mask] = hide_origin(builder, builder.CreateSExt(mask, type));
    }
    auto& instruction = cast<Instruction>(*mask);
    builder.SetInsertPoint(instruction.getNextNode());
    Value* lanes = is_logic(instruction) ? wide_logic(builder, instruction)
                                         : wide_leaf(builder, instruction, type);
    return wide_[mask] = lanes;
  }

  static Value* wide_leaf(IRBuilder<>& builder, Instruction& mask, Type* type) {
    auto* comparison = dyn_cast<CmpInst>(&mask);
    if (!comparison || !is_negated(comparison->getPredicate())) {
      return hide_origin(builder, builder.CreateSExt(&mask, type));
    }
    Value* opposite = builder.CreateCmp(comparison->getInversePredicate(), mask.getOperand(0),
                                        mask.getOperand(1));
    return builder.CreateNot(hide_origin(builder, builder.CreateSExt(opposite, type)));
  }

  Value* wide_logic(IRBuilder<>& builder, Instruction& logic) {
    SmallVector<Value*, 3> operands;
    for (Value* operand : logic.operands()) {
      operands.push_back(is_mask(*operand) ? wide(operand) : operand);
    }
    if (isa<FreezeInst>(logic)) return operands[0];
    if (const auto* operation = dyn_cast<BinaryOperator>(&logic)) {
      return builder.CreateBinOp(operation->getOpcode(), operands[0], operands[1]);
    }
    if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(&logic)) {
      SmallVector<int> picks(shuffle->getShuffleMask());
      std::ranges::replace(picks, PoisonMaskElem, 0);
      return builder.CreateShuffleVector(operands[0], operands[1], picks);
    }
    if (!is_mask(*logic.getOperand(0))) {
      return builder.CreateSelect(builder.CreateFreeze(operands[0]), operands[1], operands[2]);
    }
    if (match(&logic, m_LogicalOr())) return builder.CreateOr(operands[0], operands[2]);
    return builder.CreateOr(builder.CreateAnd(operands[0], operands[1]),
                            builder.CreateAnd(builder.CreateNot(operands[0]), operands[2]));
  }

  void complete_phis() {
    while (!incomplete_.empty()) {
      PHINode* phi = incomplete_.pop_back_val();
      for (auto [incoming, from] : zip(phi->incoming_values(), phi->blocks())) {
        Value* lanes = wide(incoming);
        cast<PHINode>(wide_[phi])->addIncoming(lanes, from);
      }
    }
  }

  /// By now only other narrow logic uses it.
  static void remove_narrow_logic(ArrayRef<Instruction*> masks) {
    for (Instruction* mask : masks) {
      if (!is_logic(*mask)) continue;
      mask->replaceAllUsesWith(PoisonValue::get(mask->getType()));
      mask->eraseFromParent();
    }
  }

  DenseMap<Value*, Value*> wide_;
  SmallVector<PHINode*> incomplete_;
};

}  // namespace

void widen_masks(Function& entry) { MaskWidener().run(entry); }

}  // namespace weft::cpu
