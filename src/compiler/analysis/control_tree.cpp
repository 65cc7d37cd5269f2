#include "compiler/analysis/control_tree.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/IR/CFG.h>

namespace weft {

using namespace llvm;

ControlTree::ControlTree(Function& function) : dominators_(function), loops_(dominators_) {
  order(nullptr, to_vector(ReversePostOrderTraversal<Function*>(&function)));
  for (BasicBlock* block : drop_begin(blocks_)) {
    BasicBlock* parent = dominators_.getNode(block)->getIDom()->getBlock();
    for (const Loop* loop = loops_.getLoopFor(parent); loop && !loop->contains(block);
         loop = loop->getParentLoop()) {
      parent = loop->getHeader();
    }
    nodes_[block].parent = parent;
    nodes_[parent].children.push_back(block);
  }
}

/// Reverse post-order, with the whole of each inner loop in the place of its header.
void ControlTree::order(const Loop* loop, ArrayRef<BasicBlock*> candidates) {
  for (BasicBlock* block : candidates) {
    Loop* innermost = loops_.getLoopFor(block);
    if (innermost == loop) {
      nodes_[block].position = blocks_.size();
      blocks_.push_back(block);
    } else if (innermost->getHeader() == block && innermost->getParentLoop() == loop) {
      LoopBlocksRPO body(innermost);
      body.perform(&loops_);
      order(innermost, to_vector(body));
    }
  }
}

}  // namespace weft
