#include "compiler/sanitize/check_synchronization.hpp"

#include "compiler/ir/instructions.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/sanitize/branches.hpp"
#include "compiler/sanitize/markers.hpp"

namespace weft {
namespace {

using namespace llvm;

constexpr std::uint64_t local_fence_flag = 1;
constexpr std::uint64_t global_fence_flag = 2;

/// `flags` is null for the barriers within builtins.
void check_barrier(Instruction& barrier, const Value* flags, Hooks& hooks) {
  CheckedSite site{.kind = SiteKind::barrier};
  if (const auto* known = dyn_cast_or_null<ConstantInt>(flags)) {
    site.orders_local = known->getZExtValue() & local_fence_flag;
    site.orders_global = known->getZExtValue() & global_fence_flag;
  }
  IRBuilder<> builder(&barrier);
  hooks.call_event(builder, site);
  call_primitive(builder, Primitive::barrier);
  barrier.eraseFromParent();
}

/// A sub-group runs in lock step, so those of it that are here are the active lanes.
void check_whole_sub_group(Instruction& marker, Hooks& hooks) {
  IRBuilder<> builder(&marker);
  Value* active = call_primitive(builder, Primitive::ballot, ArrayRef<Value*>(builder.getTrue()));
  Value* count = builder.CreateUnaryIntrinsic(Intrinsic::ctpop, active);
  enter_if(builder, builder.CreateICmpNE(count, marker.getOperand(0)));
  hooks.call_event(builder, {SiteKind::partial_sub_group});
  marker.eraseFromParent();
}

void add_event(Instruction& before, const Instruction& cause, SiteKind kind, Hooks& hooks) {
  IRBuilder<> builder(&before);
  builder.SetCurrentDebugLocation(cause.getDebugLoc());
  hooks.call_event(builder, {kind});
}

AtomicOrdering ordering_of(const Instruction& access) {
  if (const auto* load = dyn_cast<LoadInst>(&access)) return load->getOrdering();
  if (const auto* store = dyn_cast<StoreInst>(&access)) return store->getOrdering();
  if (const auto* update = dyn_cast<AtomicRMWInst>(&access)) return update->getOrdering();
  return cast<AtomicCmpXchgInst>(access).getMergedOrdering();
}

void check(Instruction& instruction, Hooks& hooks) {
  const std::optional<Marker> marker = marker_of(instruction);
  if (marker == Marker::barrier) {
    check_barrier(instruction, instruction.getOperand(0), hooks);
  } else if (is_primitive(&instruction, Primitive::barrier)) {
    check_barrier(instruction, nullptr, hooks);
  } else if (marker == Marker::sub_group_call) {
    check_whole_sub_group(instruction, hooks);
  } else if (marker == Marker::group_call) {
    add_event(instruction, instruction, SiteKind::group_call, hooks);
    instruction.eraseFromParent();
  } else if (is_primitive(&instruction, Primitive::sub_group_barrier)) {
    add_event(instruction, instruction, SiteKind::sub_group_barrier, hooks);
  } else if (isa<FenceInst>(instruction)) {
    add_event(instruction, instruction, SiteKind::fence, hooks);
  } else if (instruction.isAtomic()) {
    const AtomicOrdering ordering = ordering_of(instruction);
    if (isReleaseOrStronger(ordering)) add_event(instruction, instruction, SiteKind::fence, hooks);
    if (isAcquireOrStronger(ordering)) {
      add_event(*instruction.getNextNode(), instruction, SiteKind::fence, hooks);
    }
  }
}

}  // namespace

void check_synchronization(Function& kernel, Hooks& hooks) {
  // Backwards, so that splitting a long block moves each instruction once.
  const SmallVector<Instruction*> all = all_of_kind<Instruction>(kernel);
  for (Instruction* instruction : reverse(all)) check(*instruction, hooks);
}

}  // namespace weft
