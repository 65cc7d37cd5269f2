// Where the lanes of a gang part, and where they meet again.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include "compiler/analysis/control_tree.hpp"

namespace weft {

/// What follows from a set of divergent branches, which grows as shapes are found.
class Divergence {
 public:
  explicit Divergence(const ControlTree& tree) : tree_(tree) {}

  /// Records that lanes may take different successors of `block`. Returns the blocks that thereby
  /// become joins.
  llvm::SmallVector<llvm::BasicBlock*> add_branch(llvm::BasicBlock* block);

  bool is_divergent_branch(const llvm::BasicBlock* block) const {
    return branches_.contains(block);
  }

  /// Lanes may leave it in different turns or by different exits.
  bool is_divergent_loop(const llvm::Loop* loop) const { return loops_.contains(loop); }

  /// Lanes may arrive by different edges or at different times, so its phis vary.
  bool is_join(const llvm::BasicBlock* block) const { return joins_.contains(block); }

  /// May be reached by only some of the lanes that reached its parent in the tree.
  bool needs_own_mask(const llvm::BasicBlock* block) const { return masked_.contains(block); }

  /// May be reached by only some of the lanes that entered the function.
  bool is_under_divergence(const llvm::BasicBlock* block) const;

  /// The first block that all lanes of a divergent branch or loop reach again, if there is one
  /// within the same turn of the surrounding loop.
  llvm::BasicBlock* meeting_point(const llvm::BasicBlock* branch) const {
    return meeting_points_.lookup(branch);
  }
  llvm::BasicBlock* meeting_point(const llvm::Loop* loop) const {
    return meeting_points_.lookup(loop);
  }

 private:
  void add_loop(const llvm::Loop& loop);
  void add_join(llvm::BasicBlock* block);
  llvm::BasicBlock* follow_lanes(const llvm::BasicBlock* source,
                                 llvm::ArrayRef<llvm::BasicBlock*> targets, const llvm::Loop* loop);

  const ControlTree& tree_;
  llvm::DenseSet<const llvm::BasicBlock*> branches_;
  llvm::DenseSet<const llvm::Loop*> loops_;
  llvm::DenseSet<const llvm::BasicBlock*> joins_;
  llvm::DenseSet<const llvm::BasicBlock*> masked_;
  llvm::DenseMap<const void*, llvm::BasicBlock*> meeting_points_;
  llvm::SmallVector<llvm::BasicBlock*> new_joins_;
};

}  // namespace weft
