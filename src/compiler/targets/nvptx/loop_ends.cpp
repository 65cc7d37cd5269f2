#include "compiler/targets/nvptx/loop_ends.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace weft::nvptx {
namespace {

using namespace llvm;

/// Whether a counter that is on its way to `end` may get near to where its sign changes.
bool may_end_at_the_wrap(const SCEVAddRecExpr& counter, const SCEV* end, const APInt& step,
                         ScalarEvolution& evolution) {
  const SCEV* start = counter.getStart();
  // From zero, the distance to such an end looks negative, and the unrolled loop is skipped.
  if (start->isZero() || start == counter.getOperand(1) || counter.hasNoSignedWrap()) return false;
  const SCEV* guarded_end = evolution.applyLoopGuards(end, counter.getLoop());
  if (evolution.getSignedRange(guarded_end).getMinSignedBits() < step.getBitWidth()) return false;
  const auto before = step.isNegative() ? ICmpInst::ICMP_SGE : ICmpInst::ICMP_SLE;
  return !evolution.isLoopEntryGuardedByCond(counter.getLoop(), before, start, end);
}

/// Makes `test` compare a new counter, of the distance that is left, with zero.
void end_at_zero(ICmpInst& test, const Loop& loop, ScalarEvolution& evolution) {
  const SCEV* moving = evolution.getSCEV(test.getOperand(0));
  const SCEV* end = evolution.getSCEV(test.getOperand(1));
  if (evolution.isLoopInvariant(moving, &loop)) std::swap(moving, end);
  const auto* counter = dyn_cast<SCEVAddRecExpr>(moving);
  if (!counter || counter->getLoop() != &loop || !evolution.isLoopInvariant(end, &loop)) return;
  const auto* step = dyn_cast<SCEVConstant>(counter->getStepRecurrence(evolution));
  if (!step || !may_end_at_the_wrap(*counter, end, step->getAPInt(), evolution)) return;

  Type* type = counter->getType();
  BasicBlock* entry = loop.getLoopPredecessor();
  const SCEV* distance =
      evolution.getMinusSCEV(evolution.getAddExpr(end, step), counter->getStart());
  Value* first = SCEVExpander(evolution, "").expandCodeFor(distance, type, entry->getTerminator());

  IRBuilder<> builder(&loop.getHeader()->front());
  PHINode* left = builder.CreatePHI(type, 2, "left");
  builder.SetInsertPoint(loop.getHeader()->getFirstInsertionPt());
  Value* next = builder.CreateSub(left, step->getValue());
  for (BasicBlock* from : predecessors(loop.getHeader())) {
    left->addIncoming(from == entry ? first : next, from);
  }
  evolution.forgetValue(&test);
  test.setOperand(0, next);
  test.setOperand(1, ConstantInt::get(type, 0));
  test.setSameSign(false);
}

struct EndLoopsAtZero final : FunctionPass {
  static inline char id = 0;

  EndLoopsAtZero() : FunctionPass(id) {}

  void getAnalysisUsage(AnalysisUsage& usage) const override {
    usage.addRequired<LoopInfoWrapperPass>().addRequired<ScalarEvolutionWrapperPass>();
    usage.setPreservesCFG();
  }

  bool runOnFunction(Function& /*function*/) override {
    ScalarEvolution& evolution = getAnalysis<ScalarEvolutionWrapperPass>().getSE();
    for (const Loop* loop : getAnalysis<LoopInfoWrapperPass>().getLoopInfo().getLoopsInPreorder()) {
      if (!loop->getLoopPredecessor()) continue;
      if (getBooleanLoopAttribute(loop, "llvm.loop.unroll.disable")) continue;
      SmallVector<BasicBlock*> exiting;
      loop->getExitingBlocks(exiting);
      for (BasicBlock* block : exiting) {
        auto* test = dyn_cast<ICmpInst>(block->getTerminator()->getOperand(0));
        if (test && test->isEquality() && test->getOperand(0)->getType()->isIntegerTy() &&
            loop->contains(test)) {
          end_at_zero(*test, *loop, evolution);
        }
      }
    }
    return true;
  }
};

}  // namespace

Pass* pass_to_end_loops_at_zero() { return new EndLoopsAtZero; }

}  // namespace weft::nvptx
