#include "compiler/regions/active_items.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/addresses.hpp"
#include "compiler/regions/body.hpp"
#include "compiler/regions/entry_values.hpp"

namespace weft {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

bool has_own_effect(Instruction& instruction) {
  auto* store = dyn_cast<StoreInst>(&instruction);
  if (!store) return instruction.mayHaveSideEffects();
  return decompose_address(store->getPointerOperand()).root !=
         parameter(*store->getFunction(), Parameter::state_out);
}

/// Local ids are small, so these casts do not change them.
std::optional<unsigned> id_dimension(Function& region, Value* value) {
  while (isa<TruncInst, ZExtInst, SExtInst>(value) &&
         value->getType()->getIntegerBitWidth() >= 16) {
    value = cast<Instruction>(value)->getOperand(0);
  }
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    if (value == id_parameter(region, dimension)) return dimension;
  }
  return std::nullopt;
}

}  // namespace

ActiveItems::ActiveItems(Function& region) {
  const DominatorTree dominators(region);
  BasicBlock* common = nullptr;
  for (BasicBlock& block : region) {
    if (none_of(block, has_own_effect)) continue;
    common = common ? dominators.findNearestCommonDominator(common, &block) : &block;
  }
  does_nothing_ = !common;
  for (const DomTreeNode* node = common ? dominators.getNode(common) : nullptr; node;
       node = node->getIDom()) {
    BasicBlock* from = node->getBlock()->getSinglePredecessor();
    const auto* branch = from ? dyn_cast<BranchInst>(from->getTerminator()) : nullptr;
    if (branch && branch->isConditional()) {
      learn(region, branch->getCondition(), branch->getSuccessor(0) == node->getBlock());
    }
  }
}

void ActiveItems::learn(Function& region, Value* condition, bool holds) {
  Value* a = nullptr;
  Value* b = nullptr;
  if (holds ? match(condition, m_LogicalAnd(m_Value(a), m_Value(b)))
            : match(condition, m_LogicalOr(m_Value(a), m_Value(b)))) {
    learn(region, a, holds);
    learn(region, b, holds);
    return;
  }
  const auto* comparison = dyn_cast<ICmpInst>(condition);
  if (!comparison) return;
  for (const unsigned side : {0, 1}) {
    CmpInst::Predicate predicate =
        holds ? comparison->getPredicate() : comparison->getInversePredicate();
    if (side == 1) predicate = CmpInst::getSwappedPredicate(predicate);
    const auto dimension = id_dimension(region, comparison->getOperand(side));
    Value* bound = comparison->getOperand(1 - side);
    const bool is_inclusive = ICmpInst::isLE(predicate) || predicate == CmpInst::ICMP_EQ;
    if (!dimension || !(is_inclusive || ICmpInst::isLT(predicate))) continue;
    if (const auto inputs = entry_inputs(bound); inputs && inputs->ids == 0) {
      bounds_[*dimension].push_back({bound, ICmpInst::isSigned(predicate), is_inclusive});
    }
  }
}

Value* ActiveItems::limit(IRBuilderBase& builder, unsigned dimension, Value* size,
                          ArrayRef<Value*> arguments) const {
  Value* one = builder.getInt64(1);
  if (does_nothing_) return one;
  for (const Bound& bound : bounds_[dimension]) {
    Value* value = compute_entry_value(builder, bound.value, arguments);
    if (!isa<ConstantInt>(value)) value = builder.CreateFreeze(value);
    value = builder.CreateIntCast(value, builder.getInt64Ty(), bound.is_signed);
    const auto least = [&](Value* a, Value* b) {
      return builder.CreateSelect(
          bound.is_signed ? builder.CreateICmpSLT(a, b) : builder.CreateICmpULT(a, b), a, b);
    };
    value = least(value, size);
    if (bound.is_inclusive) value = least(builder.CreateAdd(value, one), size);
    size = builder.CreateSelect(builder.CreateICmpSLT(value, one), one, value);
  }
  return size;
}

}  // namespace weft
