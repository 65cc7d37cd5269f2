#include "compiler/targets/nvptx/warp_members.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/targets/nvptx/item_variance.hpp"

namespace weft::nvptx {

using namespace llvm;

namespace {

bool differs_by_lane(const Instruction& instruction) {
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
    return load->isVolatile() || load->isAtomic();
  }
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (!call) return isa<AllocaInst>(instruction) || instruction.isAtomic();
  constexpr Intrinsic::ID sources[] = {
      Intrinsic::not_intrinsic, Intrinsic::nvvm_read_ptx_sreg_tid_x,
      Intrinsic::nvvm_read_ptx_sreg_tid_y, Intrinsic::nvvm_read_ptx_sreg_tid_z,
      Intrinsic::nvvm_read_ptx_sreg_laneid};
  return call->isConvergent() || !call->doesNotAccessMemory() ||
         is_contained(sources, call->getIntrinsicID());
}

/// The blocks that some of a warp's lanes may run without the others.
DenseSet<const BasicBlock*> find_divergent_blocks(Function& kernel,
                                                  const PostDominatorTree& joins) {
  DenseSet<const BasicBlock*> divergent;
  SetVector<Instruction*> varying;
  varying.insert_range(
      make_pointer_range(make_filter_range(instructions(kernel), differs_by_lane)));
  for (std::size_t next = 0; next < varying.size(); ++next) {
    Instruction* instruction = varying[next];
    for (User* user : instruction->users()) varying.insert(cast<Instruction>(user));
    if (!instruction->isTerminator()) continue;
    BasicBlock* join = joins.getNode(instruction->getParent())->getIDom()->getBlock();
    if (join) varying.insert_range(make_pointer_range(join->phis()));
    for (BasicBlock* block : blocks_between(*instruction->getParent(), join)) {
      if (divergent.insert(block).second) varying.insert_range(make_pointer_range(*block));
    }
  }
  return divergent;
}

bool can_repeat_without(BasicBlock& repeated, BasicBlock& other) {
  return is_contained(blocks_between(repeated, &other), &repeated);
}

}  // namespace

WarpMembers::WarpMembers(Function& kernel)
    : dominators_(kernel), joins_(kernel), divergent_(find_divergent_blocks(kernel, joins_)) {}

Value* WarpMembers::in(BasicBlock& block) {
  Value* mask = find(block);
  while (!to_gather_.empty()) {
    BasicBlock* before = to_gather_.pop_back_val();
    if (!gathered_.insert(before).second) continue;
    Value* lanes = find(*before);
    IRBuilder<>(before->getTerminator()).CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, {lanes});
  }
  return mask;
}

Value* WarpMembers::find(BasicBlock& block) {
  IRBuilder<> builder(block.getContext());
  if (!divergent_.contains(&block)) return builder.getInt32(UINT32_MAX);
  BasicBlock* first = &block;
  while (!masks_.contains(first)) {
    if (BasicBlock* earlier = earlier_equivalent(*first)) {
      first = earlier;
      continue;
    }
    builder.SetInsertPoint(first->getFirstInsertionPt());
    masks_[first] = builder.CreateIntrinsic(Intrinsic::nvvm_activemask, {});
    append_range(to_gather_, predecessors(first));
  }
  Value* mask = masks_[first];
  masks_[&block] = mask;
  return mask;
}

/// The nearest block before `block` that each lane runs exactly as often, or null.
BasicBlock* WarpMembers::earlier_equivalent(BasicBlock& block) const {
  const DomTreeNode* node = dominators_.getNode(&block);
  for (node = node ? node->getIDom() : nullptr; node; node = node->getIDom()) {
    BasicBlock& earlier = *node->getBlock();
    if (!divergent_.contains(&earlier) || !joins_.dominates(&block, &earlier)) break;
    if (!can_repeat_without(earlier, block) && !can_repeat_without(block, earlier)) return &earlier;
  }
  return nullptr;
}

}  // namespace weft::nvptx
