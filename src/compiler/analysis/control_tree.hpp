// The blocks of a function in the order and nesting in which a gang runs them.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <vector>

namespace weft {

/// The dominator tree, but for blocks that follow a loop: those hang from the loop's header, as
/// they run only once every lane has left it. Each block comes after all that branch forward to it.
///
/// Requires: reducible control flow, with one latch to a loop and no unreachable block.
class ControlTree {
 public:
  explicit ControlTree(llvm::Function& function);

  const llvm::DominatorTree& dominators() const { return dominators_; }
  const llvm::LoopInfo& loops() const { return loops_; }

  /// Topological, if back edges are left out.
  llvm::ArrayRef<llvm::BasicBlock*> blocks() const { return blocks_; }
  unsigned position(const llvm::BasicBlock* block) const { return node(block).position; }

  llvm::BasicBlock* parent(const llvm::BasicBlock* block) const { return node(block).parent; }
  llvm::ArrayRef<llvm::BasicBlock*> children(const llvm::BasicBlock* block) const {
    return node(block).children;
  }

  bool is_back_edge(const llvm::BasicBlock* from, const llvm::BasicBlock* to) const {
    return position(to) <= position(from);
  }

 private:
  struct Node {
    unsigned position = 0;
    llvm::BasicBlock* parent = nullptr;
    llvm::SmallVector<llvm::BasicBlock*, 2> children;
  };

  const Node& node(const llvm::BasicBlock* block) const { return nodes_.find(block)->second; }
  void order(const llvm::Loop* loop, llvm::ArrayRef<llvm::BasicBlock*> candidates);

  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  std::vector<llvm::BasicBlock*> blocks_;
  llvm::DenseMap<const llvm::BasicBlock*, Node> nodes_;
};

}  // namespace weft
