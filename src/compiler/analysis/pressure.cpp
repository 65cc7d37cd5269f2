#include "compiler/analysis/pressure.hpp"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>

namespace weft {

using namespace llvm;

/// A value counts as live from its definition to its last use, in the tree's order. One that a loop
/// uses but does not define counts for nothing: spilled, it is just a memory operand.
unsigned register_pressure(const Shapes& shapes) {
  const ControlTree& tree = shapes.tree();
  DenseMap<const Instruction*, unsigned> positions;
  std::vector<const Instruction*> order;
  unsigned deepest = 0;
  for (const BasicBlock* block : tree.blocks()) {
    deepest = std::max(deepest, tree.loops().getLoopDepth(block));
    for (const Instruction& instruction : *block) {
      positions[&instruction] = order.size();
      order.push_back(&instruction);
    }
  }

  std::vector<int> changes(order.size() + 1);
  for (const Instruction* value : order) {
    if (!shapes.of(value).is_varying() || value->getType()->isIntegerTy(1) ||
        !value->getType()->isSized() || tree.loops().getLoopDepth(value->getParent()) < deepest) {
      continue;
    }
    unsigned last = positions[value];
    for (const Use& use : value->uses()) {
      const auto* user = cast<Instruction>(use.getUser());
      if (const auto* phi = dyn_cast<PHINode>(user)) {
        user = phi->getIncomingBlock(use)->getTerminator();
      }
      last = std::max(last, positions[user]);
    }
    const auto words =
        static_cast<int>(divideCeil(value->getDataLayout().getTypeStoreSize(value->getType()), 4));
    changes[positions[value]] += words;
    changes[last] -= words;
  }

  int live = 0;
  int most = 0;
  for (const int change : changes) most = std::max(most, live += change);
  return most;
}

}  // namespace weft
