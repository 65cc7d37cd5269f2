#include "compiler/lower/half_overflow.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/instructions.hpp"

namespace weft {

using namespace llvm;

void hide_conversions_to_half(Function& function) {
  for (CastInst* conversion : all_of_kind<CastInst>(function)) {
    if (isa<BitCastInst>(conversion) || !conversion->getType()->getScalarType()->isHalfTy()) {
      continue;
    }
    IRBuilder<> builder(conversion->getNextNode());
    builder.SetCurrentDebugLocation(conversion->getDebugLoc());
    Value* hidden = builder.CreateUnaryIntrinsic(Intrinsic::canonicalize, conversion);
    conversion->replaceUsesWithIf(hidden, [&](Use& use) { return use.getUser() != hidden; });
  }
}

void reveal_conversions_to_half(Function& function) {
  for (IntrinsicInst* call : all_of_kind<IntrinsicInst>(function)) {
    if (call->getIntrinsicID() == Intrinsic::canonicalize &&
        call->getType()->getScalarType()->isHalfTy()) {
      replace_and_erase(*call, call->getArgOperand(0));
    }
  }
}

}  // namespace weft
