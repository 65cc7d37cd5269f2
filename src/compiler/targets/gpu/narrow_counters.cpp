#include "compiler/targets/gpu/narrow_counters.hpp"

#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/instructions.hpp"

namespace weft::gpu {

using namespace llvm;

void narrow_counters(Function& function) {
  for (TruncInst* cut : all_of_kind<TruncInst>(function)) {
    auto* sum = dyn_cast<BinaryOperator>(cut->getOperand(0));
    if (!sum || (sum->getOpcode() != Instruction::Add && sum->getOpcode() != Instruction::Sub)) {
      continue;
    }
    Type* type = cut->getType();
    const auto is_widened = [&](const Value* term) {
      return isa<ZExtInst, SExtInst>(term) && cast<CastInst>(term)->getSrcTy() == type;
    };
    if (none_of(sum->operand_values(), is_widened)) continue;

    IRBuilder<> builder(cut);
    const auto narrow = [&](Value* term) {
      return is_widened(term) ? cast<CastInst>(term)->getOperand(0)
                              : builder.CreateTrunc(term, type);
    };
    Value* left = narrow(sum->getOperand(0));
    Value* right = narrow(sum->getOperand(1));
    replace_and_erase(*cut, builder.CreateBinOp(sum->getOpcode(), left, right));
  }
}

}  // namespace weft::gpu
