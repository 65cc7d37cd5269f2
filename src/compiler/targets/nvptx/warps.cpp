#include "compiler/targets/nvptx/warps.hpp"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/ir/primitives.hpp"
#include "compiler/targets/nvptx/item_variance.hpp"
#include "contract/gpu_launch.hpp"

namespace weft::nvptx {
namespace {

using namespace llvm;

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
DenseSet<const BasicBlock*> find_divergent_blocks(Function& kernel) {
  const PostDominatorTree joins(kernel);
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

class WarpLowering {
 public:
  WarpLowering(Function& kernel, const Plan& plan, const Job& job)
      : kernel_(kernel), plan_(plan), width_(job.sub_group_size()), builder_(kernel.getContext()) {}

  void lower(CallInst& call, Primitive primitive) {
    builder_.SetInsertPoint(&call);
    call.replaceAllUsesWith(replacement(call, primitive));
    call.eraseFromParent();
  }

 private:
  Value* replacement(CallInst& call, Primitive primitive) {
    switch (primitive) {
      case Primitive::max_sub_group_size: return builder_.getInt32(width_);
      case Primitive::sub_group_local_id: return builder_.CreateAnd(lane(), width_ - 1);
      case Primitive::is_local: return emit(Intrinsic::nvvm_isspacep_shared, call.getOperand(0));
      case Primitive::is_private: return emit(Intrinsic::nvvm_isspacep_local, call.getOperand(0));
      case Primitive::clock: return emit(Intrinsic::nvvm_read_ptx_sreg_globaltimer);
      case Primitive::sub_group_barrier: return emit(Intrinsic::nvvm_bar_warp_sync, members());
      case Primitive::ballot: return ballot(call.getOperand(0));
      case Primitive::shuffle: return shuffle(call.getOperand(0), call.getOperand(1));
      default: return barrier();
    }
  }

  Value* emit(Intrinsic::ID name, ArrayRef<Value*> operands = {}) {
    return builder_.CreateIntrinsic(name, operands);
  }

  Value* lane() { return emit(Intrinsic::nvvm_read_ptx_sreg_laneid); }
  Value* whole_warp() { return builder_.getInt32(UINT32_MAX); }

  /// The lanes that take part. A warp may still be apart after a branch has ended, and naming all
  /// its lanes brings it together again. Where lanes may really be missing, the hardware is asked.
  Value* members() {
    if (!divergent_) divergent_ = find_divergent_blocks(kernel_);
    return divergent_->contains(builder_.GetInsertBlock()) ? emit(Intrinsic::nvvm_activemask)
                                                           : whole_warp();
  }

  Value* barrier() {
    if (plan_.block_size() != 0 && plan_.block_size() <= warp_size) {
      return emit(Intrinsic::nvvm_bar_warp_sync, whole_warp());
    }
    return emit(Intrinsic::nvvm_barrier_cta_sync_aligned_all, builder_.getInt32(0));
  }

  Value* ballot(Value* condition) {
    Value* votes = emit(Intrinsic::nvvm_vote_ballot_sync, {members(), condition});
    if (width_ == warp_size) return votes;
    Value* first_lane = builder_.CreateAnd(lane(), warp_size - width_);
    return builder_.CreateAnd(builder_.CreateLShr(votes, first_lane), (1U << width_) - 1);
  }

  Value* shuffle(Value* value, Value* source) {
    // The upper byte masks the lane bits that choose a sub-group; the lower is the last lane.
    Value* segments = builder_.getInt32((warp_size - width_) << 8 | (warp_size - 1));
    return emit(Intrinsic::nvvm_shfl_sync_idx_i32, {members(), value, source, segments});
  }

  Function& kernel_;
  const Plan& plan_;
  std::uint32_t width_;
  IRBuilder<> builder_;
  std::optional<DenseSet<const BasicBlock*>> divergent_;
};

}  // namespace

void lower_warp_primitives(Function& kernel, const Plan& plan, const Job& job) {
  WarpLowering lowering(kernel, plan, job);
  for (Instruction& instruction : make_early_inc_range(instructions(kernel))) {
    if (const auto primitive = primitive_of(&instruction)) {
      lowering.lower(cast<CallInst>(instruction), *primitive);
    }
  }
}

}  // namespace weft::nvptx
