#include "compiler/lower/zero_extremes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/instructions.hpp"

namespace weft {

using namespace llvm;
using namespace PatternMatch;

void keep_chosen_zeros(Function& function) {
  for (SelectInst* choice : all_of_kind<SelectInst>(function)) {
    auto* test = dyn_cast<FCmpInst>(choice->getCondition());
    if (!test || (isa<FPMathOperator>(choice) && choice->hasNoSignedZeros())) continue;
    Value *x = nullptr, *zero = nullptr;
    const SelectPatternFlavor flavor = matchSelectPattern(choice, x, zero).Flavor;
    const bool loses_sign = (flavor == SPF_FMINNUM && match(zero, m_PosZeroFP())) ||
                            (flavor == SPF_FMAXNUM && match(zero, m_NegZeroFP()));
    if (!loses_sign || zero != test->getOperand(1)) continue;
    IRBuilder<> builder(choice);
    choice->setCondition(
        builder.CreateFCmp(test->getPredicate(), test->getOperand(0), builder.CreateFNeg(zero)));
  }
}

}  // namespace weft
