#include "compiler/vectorize/canonical_form.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft {
namespace {

using namespace llvm;

void return_in_place_of_unreachable(Function& function) {
  for (BasicBlock& block : function) {
    if (!isa<UnreachableInst>(block.getTerminator())) continue;
    ReplaceInstWithInst(block.getTerminator(), ReturnInst::Create(function.getContext()));
  }
}

/// Folds away exit blocks that only pass on to a block of the same loop.
void share_exits(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  SmallSetVector<BasicBlock*, 8> forwarders;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    SmallVector<BasicBlock*> exits;
    loop->getUniqueExitBlocks(exits);
    for (BasicBlock* exit : exits) {
      BasicBlock* next = exit->getSingleSuccessor();
      if (next && exit->getFirstNonPHIIt()->isTerminator() && !loops.isLoopHeader(next) &&
          loops.getLoopFor(next) == loops.getLoopFor(exit)) {
        forwarders.insert(exit);
      }
    }
  }
  for (BasicBlock* block : forwarders) {
    if (!block->getSingleSuccessor()->getSinglePredecessor()) {
      TryToSimplifyUncondBranchFromEmptyBlock(block);
    }
  }
}

void fold_branches_with_one_target(Function& function) {
  for (BasicBlock& block : function) {
    if (block.getTerminator()->getNumSuccessors() > 1 && block.getUniqueSuccessor()) {
      ConstantFoldTerminator(&block);
    }
  }
}

}  // namespace

void make_reducible(Function& function, PassRunner& passes) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  ReversePostOrderTraversal<const Function*> order(&function);
  if (!containsIrreducibleCFG<const BasicBlock*>(order, loops)) return;
  // Where a block branches to two entries of a loop, fix-irreducible may redirect one edge and yet
  // move the phis' values for both. With a block on each such edge, none does.
  passes.run(function, "lower-switch,break-crit-edges,fix-irreducible");
}

void make_canonical(Function& function, PassRunner& passes) {
  passes.run(function, "lower-switch");
  EliminateUnreachableBlocks(function);
  return_in_place_of_unreachable(function);
  fold_branches_with_one_target(function);
  passes.run(function, "mergereturn");
  make_reducible(function, passes);
  passes.run(function, "loop-simplify,lcssa");
  share_exits(function);
  fold_branches_with_one_target(function);
}

Error canonical(const Function& function) {
  const DominatorTree dominators(const_cast<Function&>(function));
  const LoopInfo loops(dominators);
  ReversePostOrderTraversal<const Function*> order(&function);
  if (containsIrreducibleCFG<const BasicBlock*>(order, loops)) {
    return createStringError("a loop has several entries");
  }
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    if (!loop->getLoopPredecessor() || !loop->getLoopLatch() || !loop->isLCSSAForm(dominators)) {
      return createStringError("a loop is not in its simple form");
    }
  }
  unsigned returns = 0;
  return forbid(function, "a way out that is not canonical", [&](const Instruction& exit) {
    return isa<SwitchInst, UnreachableInst>(exit) || (isa<ReturnInst>(exit) && ++returns > 1) ||
           !dominators.isReachableFromEntry(exit.getParent());
  });
}

}  // namespace weft
