// Sub-group primitives. A gang that uses them has one part, and that is the sub-group.
#include "compiler/vectorize/operations.hpp"

namespace weft {

using namespace llvm;

void emit_ballot(GangBuilder& builder, CallInst& call, const Mask& mask) {
  Value* votes = builder.restrict(mask, call.getArgOperand(0), true).parts.front();
  builder.define(&call, {builder.ir.CreateZExt(builder.mask_bits(votes), call.getType())});
}

void emit_shuffle(GangBuilder& builder, CallInst& call) {
  IRBuilder<>& ir = builder.ir;
  const unsigned last_lane = builder.gang.width - 1;
  // Reading an inactive lane gives an unspecified value, which poison is not.
  Value* source = ir.CreateFreeze(builder.vector(call.getArgOperand(0), 0));
  Value* lane = call.getArgOperand(1);
  if (builder.shapes.of(&call).is_uniform()) {
    builder.define(
        &call, {ir.CreateExtractElement(source, ir.CreateAnd(builder.scalar(lane, 0), last_lane))});
    return;
  }

  // The back end knows this chain as one permutation, whether the lanes are constant or not.
  Value* lanes = ir.CreateAnd(ir.CreateFreeze(builder.vector(lane, 0)), last_lane);
  builder.define(
      &call,
      builder.for_each_lane(builder.uniform_mask(true).parts.front(), true, [&](Value* index) {
        return Values{ir.CreateExtractElement(source, ir.CreateExtractElement(lanes, index))};
      }));
}

}  // namespace weft
