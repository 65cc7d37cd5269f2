// Atomic operations of a whole gang on one address. Lanes act in order and with nothing between
// them, which is one of the orders that they might have had anyway.
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/vectorize/operations.hpp"

namespace weft {
namespace {

using namespace llvm;

struct Combination {
  AtomicRMWInst::BinOp atomic;
  AtomicRMWInst::BinOp among_lanes;
  Intrinsic::ID reduction;
};

constexpr Combination combinations[] = {
    {AtomicRMWInst::Add, AtomicRMWInst::Add, Intrinsic::vector_reduce_add},
    {AtomicRMWInst::Sub, AtomicRMWInst::Add, Intrinsic::vector_reduce_add},
    {AtomicRMWInst::And, AtomicRMWInst::And, Intrinsic::vector_reduce_and},
    {AtomicRMWInst::Or, AtomicRMWInst::Or, Intrinsic::vector_reduce_or},
    {AtomicRMWInst::Xor, AtomicRMWInst::Xor, Intrinsic::vector_reduce_xor},
    {AtomicRMWInst::Min, AtomicRMWInst::Min, Intrinsic::vector_reduce_smin},
    {AtomicRMWInst::Max, AtomicRMWInst::Max, Intrinsic::vector_reduce_smax},
    {AtomicRMWInst::UMin, AtomicRMWInst::UMin, Intrinsic::vector_reduce_umin},
    {AtomicRMWInst::UMax, AtomicRMWInst::UMax, Intrinsic::vector_reduce_umax},
};

/// Lane n of the result is lane n - `distance` of `vector`, or the identity.
Value* shift_lanes(GangBuilder& builder, Value* vector, Value* identities, unsigned distance) {
  SmallVector<int> picks;
  for (unsigned lane = 0; lane < builder.gang.width; ++lane) {
    picks.push_back(static_cast<int>(lane < distance ? builder.gang.width : lane - distance));
  }
  return builder.ir.CreateShuffleVector(vector, identities, picks);
}

}  // namespace

bool emit_combined_atomic(GangBuilder& builder, AtomicRMWInst& atomic, const Mask& mask) {
  const Combination* how = find_if(
      combinations, [&](const Combination& row) { return row.atomic == atomic.getOperation(); });
  if (how == std::end(combinations) ||
      !builder.shapes.of(atomic.getPointerOperand()).is_uniform()) {
    return false;
  }
  builder.options.remarks.add(atomic, "atomic operation, once for all lanes");

  IRBuilder<>& ir = builder.ir;
  const auto combine = [&](Value* a, Value* b) {
    return buildAtomicRMWValue(how->among_lanes, ir, a, b);
  };
  Value* total = getReductionIdentity(how->reduction, atomic.getType(), {});
  Value* identities = builder.splat(total);
  Values before;  // For each lane, the combination of all earlier ones.
  for (auto [part, active] : enumerate(mask.parts)) {
    Value* operands =
        ir.CreateSelect(active, builder.vector(atomic.getValOperand(), part), identities);
    if (!atomic.use_empty()) {
      Value* sums = shift_lanes(builder, operands, identities, 1);
      for (unsigned distance = 1; distance < builder.gang.width; distance *= 2) {
        sums = combine(sums, shift_lanes(builder, sums, identities, distance));
      }
      before.push_back(combine(builder.splat(total), sums));
    }
    total = combine(total, ir.CreateUnaryIntrinsic(how->reduction, operands));
  }

  Value* old = ir.CreateAtomicRMW(how->atomic, builder.scalar(atomic.getPointerOperand(), 0), total,
                                  atomic.getAlign(), atomic.getOrdering(), atomic.getSyncScopeID());
  for (Value*& part : before) part = buildAtomicRMWValue(how->atomic, ir, builder.splat(old), part);
  builder.define(&atomic, std::move(before));
  return true;
}

}  // namespace weft
