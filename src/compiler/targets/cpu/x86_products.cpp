#include "compiler/targets/cpu/x86_products.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/instructions.hpp"

namespace weft::cpu {
namespace {

using namespace llvm;
using namespace PatternMatch;

/// The vector of uints that `factor` extends, or null.
Value* narrow_factor(Value* factor, Type* words) {
  Value* narrow = nullptr;
  if (match(factor, m_ZExt(m_Value(narrow)))) return narrow->getType() == words ? narrow : nullptr;
  const APInt* constant = nullptr;
  if (match(factor, m_APInt(constant)) && constant->isIntN(32)) {
    return ConstantInt::get(words, constant->trunc(32));
  }
  Value* shared = nullptr;
  const bool is_splat =
      match(factor, m_Shuffle(m_InsertElt(m_Value(), m_ZExt(m_Value(shared)), m_Zero()), m_Value(),
                              m_ZeroMask()));
  if (!is_splat || !shared->getType()->isIntegerTy(32)) return nullptr;
  return IRBuilder<>(cast<Instruction>(factor))
      .CreateVectorSplat(cast<VectorType>(words)->getElementCount(), shared);
}

class Product {
 public:
  Product(Instruction& position, Value* a, Value* b)
      : builder_(&position), words_(cast<FixedVectorType>(a->getType())) {
    Type* longs = FixedVectorType::get(builder_.getInt64Ty(), words_->getNumElements() / 2);
    const auto even = [&](Value* vector) {
      return builder_.CreateAnd(builder_.CreateBitCast(vector, longs), UINT32_MAX);
    };
    const auto odd = [&](Value* vector) {
      return builder_.CreateLShr(builder_.CreateBitCast(vector, longs), 32);
    };
    even_ = builder_.CreateBitCast(builder_.CreateMul(even(a), even(b)), words_);
    odd_ = builder_.CreateBitCast(builder_.CreateMul(odd(a), odd(b)), words_);
  }

  Value* half(bool is_high) {
    const int lanes = static_cast<int>(words_->getNumElements());
    SmallVector<int> picks;
    for (int lane = 0; lane < lanes; ++lane)
      picks.push_back(lane % 2 * (lanes - 1) + lane + is_high);
    return builder_.CreateShuffleVector(even_, odd_, picks);
  }

 private:
  IRBuilder<> builder_;
  FixedVectorType* words_;
  Value* even_;
  Value* odd_;
};

/// The same product in 32 bits, if its block has it.
Instruction* low_half_of(Instruction& wide, Value* a, Value* b) {
  Value* variable = isa<Constant>(a) ? b : a;
  if (isa<Constant>(variable)) return nullptr;
  for (User* user : variable->users()) {
    if (match(user, m_c_Mul(m_Specific(a), m_Specific(b))) &&
        cast<Instruction>(user)->getParent() == wide.getParent()) {
      return cast<Instruction>(user);
    }
  }
  return nullptr;
}

void multiply_in_place(BinaryOperator& wide, SmallVectorImpl<WeakTrackingVH>& dead) {
  Type* words = wide.getType()->getWithNewBitWidth(32);
  SmallVector<std::pair<Instruction*, bool>> halves;
  for (User* user : wide.users()) {
    const bool is_high = match(user, m_LShr(m_Value(), m_SpecificInt(32))) && user->hasOneUse();
    auto* half = dyn_cast<TruncInst>(is_high ? user->user_back() : user);
    if (!half || half->getType() != words) return;
    halves.emplace_back(half, is_high);
  }
  Value* a = narrow_factor(wide.getOperand(0), words);
  Value* b = narrow_factor(wide.getOperand(1), words);
  if (!a || !b) return;
  Instruction* first = &wide;
  if (Instruction* low = low_half_of(wide, a, b)) {
    halves.emplace_back(low, false);
    if (low->comesBefore(first)) first = low;
  }
  Product product(*first, a, b);
  for (const auto& [half, is_high] : halves) {
    half->replaceAllUsesWith(product.half(is_high));
    dead.emplace_back(half);
  }
}

}  // namespace

void multiply_in_place(Function& function) {
  SmallVector<WeakTrackingVH> dead;
  for (BinaryOperator* operation : all_of_kind<BinaryOperator>(function)) {
    const auto* type = dyn_cast<FixedVectorType>(operation->getType());
    if (operation->getOpcode() == Instruction::Mul && type && type->isIntOrIntVectorTy(64) &&
        type->getNumElements() % 4 == 0) {
      multiply_in_place(*operation, dead);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(dead);
}

}  // namespace weft::cpu
