#include "compiler/analysis/divergence.hpp"

#include <llvm/IR/CFG.h>

#include <map>

namespace weft {

using namespace llvm;

SmallVector<BasicBlock*> Divergence::add_branch(BasicBlock* block) {
  if (branches_.insert(block).second) {
    BasicBlock* meeting =
        follow_lanes(block, to_vector(successors(block)), tree_.loops().getLoopFor(block));
    meeting_points_[block] = meeting;
  }
  return std::exchange(new_joins_, {});
}

bool Divergence::is_under_divergence(const BasicBlock* block) const {
  for (const Loop* loop = tree_.loops().getLoopFor(block); loop; loop = loop->getParentLoop()) {
    if (is_divergent_loop(loop)) return true;
  }
  for (; block; block = tree_.parent(block)) {
    if (needs_own_mask(block)) return true;
  }
  return false;
}

/// To the code around it, a divergent loop is one divergent branch to all of its exits.
void Divergence::add_loop(const Loop& loop) {
  if (!loops_.insert(&loop).second) return;
  SmallVector<BasicBlock*> exits;
  loop.getUniqueExitBlocks(exits);
  for (BasicBlock* exit : exits) add_join(exit);
  BasicBlock* meeting = follow_lanes(loop.getHeader(), exits, loop.getParentLoop());
  meeting_points_[&loop] = meeting;
}

void Divergence::add_join(BasicBlock* block) {
  if (joins_.insert(block).second) new_joins_.push_back(block);
}

/// Follows the lanes that part at `source` through one turn of `loop`, until they are all in one
/// block, which is returned. Each waiting block is labelled with the last point at which its lanes
/// were together; a block that two labels reach is a join.
BasicBlock* Divergence::follow_lanes(const BasicBlock* source, ArrayRef<BasicBlock*> targets,
                                     const Loop* loop) {
  std::map<unsigned, const BasicBlock*> waiting;
  bool some_left = false;
  const auto reach = [&](BasicBlock* target, const BasicBlock* label) {
    if (loop && (!loop->contains(target) || target == loop->getHeader())) {
      some_left = true;
      return;
    }
    const auto [entry, is_first] = waiting.emplace(tree_.position(target), label);
    if (!is_first && entry->second != label) {
      entry->second = target;
      add_join(target);
    }
  };

  for (BasicBlock* target : targets) reach(target, target);
  while (!waiting.empty()) {
    const auto [position, label] = *waiting.begin();
    BasicBlock* block = tree_.blocks()[position];
    if (waiting.size() == 1 && !some_left) return block;
    waiting.erase(position);
    if (tree_.dominators().dominates(tree_.parent(block), source)) masked_.insert(block);
    some_left |= succ_empty(block);
    for (BasicBlock* next : successors(block)) {
      if (!tree_.is_back_edge(block, next) || (loop && next == loop->getHeader())) {
        reach(next, label);
      }
    }
  }
  if (loop) add_loop(*loop);
  return nullptr;
}

}  // namespace weft
