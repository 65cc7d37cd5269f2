// Variance spreads from its sources to their users, and from a varying branch to the values that
// outlive its region. A value that is used only inside a region stays uniform: work-items that run
// the region together agree on it, and those that run it one by one each compute their own.
#include "compiler/targets/nvptx/item_variance.hpp"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/ir/primitives.hpp"

namespace weft::nvptx {
namespace {

using namespace llvm;

/// Each level of tests for agreement adds a copy of its region for every work-item.
constexpr unsigned max_agreement_tests = 3;

/// Whether each work-item must run its own, even on the same operands.
bool is_repeated(const Instruction& instruction) {
  if (isa<AllocaInst>(instruction) || instruction.isAtomic() || instruction.isVolatile()) {
    return !isa<FenceInst>(instruction);
  }
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && !call->isConvergent() && call->mayHaveSideEffects();
}

bool is_convergent(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && call->isConvergent();
}

class Finder {
 public:
  explicit Finder(Function& kernel) : kernel_(kernel), dominators_(kernel), joins_(kernel) {}

  void mark(const Instruction& instruction) {
    if (result_.varying.insert(&instruction).second) pending_.push_back(&instruction);
  }

  /// Fails if some paths never meet again.
  bool propagate() {
    while (!pending_.empty()) {
      const Instruction* instruction = pending_.pop_back_val();
      for (const User* user : instruction->users()) mark(*cast<Instruction>(user));
      if (isa<BranchInst>(instruction) && !add_split(instruction->getParent())) return false;
    }
    return true;
  }

  /// Walks the blocks that run jammed, and fails at one that cannot.
  std::optional<ItemVariance> walk(const BasicBlock* group_guard) && {
    unsigned tests = 0;
    result_.jammed.insert(&kernel_.getEntryBlock());
    for (std::size_t next = 0; next < result_.jammed.size(); ++next) {
      BasicBlock* block = result_.jammed[next];
      auto* const found = result_.splits.find(block);
      if (found == result_.splits.end()) {
        if (result_.varies(block->getTerminator())) return std::nullopt;
        result_.jammed.insert_range(successors(block));
        continue;
      }
      Split& split = found->second;
      if (block != group_guard && contains(split, is_convergent)) return std::nullopt;
      split.usually_agrees =
          block == group_guard || (tests < max_agreement_tests && is_bounds_test(*block, split));
      tests += split.usually_agrees;
      if (split.usually_agrees) result_.jammed.insert_range(successors(block));
      result_.jammed.insert(split.join);
    }
    return std::move(result_);
  }

 private:
  BasicBlock* join_of(const BasicBlock* block) const {
    return joins_.getNode(block)->getIDom()->getBlock();
  }

  /// A loop whose exit varies is split before it starts, so the split moves up until it lies
  /// outside its own region.
  bool add_split(const BasicBlock* branching) {
    BasicBlock* start = dominators_.getNode(branching)->getBlock();
    BasicBlock* join = join_of(start);
    while (join) {
      if (auto* const old = result_.splits.find(start); old != result_.splits.end()) {
        join = joins_.findNearestCommonDominator(join, old->second.join);
      }
      BlockSet region = blocks_between(*start, join);
      if (join && !region.contains(start)) {
        mark_survivors(*join, region);
        result_.splits[start] = {.join = join, .region = std::move(region)};
        return true;
      }
      start = dominators_.getNode(start)->getIDom()->getBlock();
      if (!join || !join_of(start)) return false;
      join = joins_.findNearestCommonDominator(join, join_of(start));
    }
    return false;
  }

  void mark_survivors(const BasicBlock& join, const BlockSet& region) {
    for (const PHINode& phi : join.phis()) mark(phi);
    for (const BasicBlock* block : region) {
      if (!dominators_.dominates(block, &join)) continue;
      for (const Instruction& instruction : *block) {
        if (instruction.isUsedOutsideOfBlock(block)) mark(instruction);
      }
    }
  }

  static bool contains(const Split& split, function_ref<bool(const Instruction&)> test) {
    return any_of(split.region, [&](const BasicBlock* block) { return any_of(*block, test); });
  }

  /// Whether `value` varies for a reason other than the work-items' ids.
  bool depends_on_data(const Value* value) const {
    SmallPtrSet<const Value*, 16> seen{value};
    SmallVector<const Value*> pending{value};
    while (!pending.empty()) {
      const auto* instruction = dyn_cast<Instruction>(pending.pop_back_val());
      if (!instruction || !result_.varies(instruction)) continue;
      if (instruction->mayReadFromMemory() || instruction->getType()->isFPOrFPVectorTy()) {
        return true;
      }
      for (const Value* operand : instruction->operands()) {
        if (seen.insert(operand).second) pending.push_back(operand);
      }
    }
    return false;
  }

  bool is_bounds_test(const BasicBlock& block, const Split& split) const {
    const Instruction* branch = block.getTerminator();
    return result_.varies(branch) && split.join == join_of(&block) && !depends_on_data(branch) &&
           contains(split, [](const Instruction& instruction) {
             return isa<LoadInst, StoreInst>(instruction) &&
                    getLoadStoreAddressSpace(&instruction) != local_space;
           });
  }

  Function& kernel_;
  DominatorTree dominators_;
  PostDominatorTree joins_;
  ItemVariance result_;
  SmallVector<const Instruction*> pending_;
};

}  // namespace

BlockSet blocks_between(BasicBlock& start, const BasicBlock* join) {
  BlockSet blocks;
  const auto visit_successors = [&](BasicBlock* block) {
    for (BasicBlock* successor : successors(block)) {
      if (successor != join) blocks.insert(successor);
    }
  };
  visit_successors(&start);
  for (std::size_t next = 0; next < blocks.size(); ++next) visit_successors(blocks[next]);
  return blocks;
}

std::optional<ItemVariance> find_item_variance(Function& kernel,
                                               function_ref<bool(const Instruction&)> is_source,
                                               const BasicBlock* group_guard) {
  Finder finder(kernel);
  for (const Instruction& instruction : instructions(kernel)) {
    if (is_source(instruction) || is_repeated(instruction)) finder.mark(instruction);
  }
  if (!finder.propagate()) return std::nullopt;
  return std::move(finder).walk(group_guard);
}

}  // namespace weft::nvptx
