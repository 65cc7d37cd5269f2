#include "compiler/regions/extra_barriers.hpp"

#include <llvm/IR/CFG.h>

#include "compiler/ir/primitives.hpp"
#include "compiler/regions/body.hpp"

namespace weft {

using namespace llvm;

namespace {

constexpr size_t max_copies = 3;

}  // namespace

void add_barriers_at_joins(Function& body) {
  const Shapes shapes(body, group_seeds(body), Scope::group);
  // For each block, the blocks with the barriers that its end may follow.
  DenseMap<const BasicBlock*, SmallPtrSet<const BasicBlock*, 4>> regions;
  for (BasicBlock* block : shapes.tree().blocks()) {
    SmallPtrSet<const BasicBlock*, 4> reaching;
    for (const BasicBlock* from : predecessors(block)) reaching.insert_range(regions[from]);
    if (reaching.size() > max_copies && !shapes.divergence().is_under_divergence(block)) {
      IRBuilder<> builder(block, block->getFirstInsertionPt());
      call_primitive(builder, Primitive::barrier);
    }
    // Work-items that skip this barrier by returning early must not be held at a later one.
    if (has_barrier(block) && shapes.divergence().is_under_divergence(block)) return;
    const bool begins_region = has_barrier(block) || block->isEntryBlock();
    regions[block] = begins_region ? SmallPtrSet<const BasicBlock*, 4>{block} : reaching;
  }
}

}  // namespace weft
