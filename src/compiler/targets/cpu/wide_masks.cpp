#include "compiler/targets/cpu/wide_masks.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace weft::cpu {
namespace {

using namespace llvm;

bool is_mask(const Value& value) {
  return value.getType()->isVectorTy() && value.getType()->isIntOrIntVectorTy(1);
}

class MaskWidener {
 public:
  void run(Function& entry) {
    const auto masks =
        to_vector(make_pointer_range(make_filter_range(instructions(entry), is_mask)));
    for (Instruction* mask : masks) {
      for (Use* use : to_vector(make_pointer_range(mask->uses()))) {
        auto* user = cast<Instruction>(use->getUser());
        const bool stays_in_block = user->getParent() == mask->getParent() && !isa<PHINode>(mask);
        if (isa<PHINode>(user) || stays_in_block) continue;
        Value* lanes = wide(mask);
        use->set(IRBuilder<>(user).CreateIsNeg(lanes));
      }
    }
    while (!incomplete_.empty()) {
      PHINode* phi = incomplete_.pop_back_val();
      for (auto [incoming, from] : zip(phi->incoming_values(), phi->blocks())) {
        Value* lanes = wide(incoming);
        cast<PHINode>(wide_[phi])->addIncoming(lanes, from);
      }
    }
    for (Instruction* mask : masks) {
      if (!isa<PHINode>(mask)) continue;
      mask->replaceAllUsesWith(PoisonValue::get(mask->getType()));
      mask->eraseFromParent();
    }
  }

 private:
  Value* wide(Value* mask) {
    if (Value* known = wide_.lookup(mask)) return known;
    Type* type = mask->getType()->getWithNewBitWidth(32);
    IRBuilder<> builder(mask->getContext());
    if (auto* phi = dyn_cast<PHINode>(mask)) {
      incomplete_.push_back(phi);
      return wide_[mask] =
                 PHINode::Create(type, phi->getNumIncomingValues(), "", phi->getIterator());
    }
    if (auto* instruction = dyn_cast<Instruction>(mask))
      builder.SetInsertPoint(instruction->getNextNode());
    return wide_[mask] = builder.CreateSExt(mask, type);
  }

  DenseMap<Value*, Value*> wide_;
  SmallVector<PHINode*> incomplete_;
};

}  // namespace

void widen_masks(Function& entry) { MaskWidener().run(entry); }

}  // namespace weft::cpu
