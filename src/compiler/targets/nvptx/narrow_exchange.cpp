#include "compiler/targets/nvptx/narrow_exchange.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/instructions.hpp"
#include "contract/gpu_launch.hpp"

namespace weft::nvptx {
namespace {

using namespace llvm;

/// The 16-bit `value` of the highest of `lanes`, or anything if there is none.
Value* from_last_of(IRBuilderBase& builder, Value* lanes, Value* value, Value* members) {
  Value* last_lane = builder.getInt32(warp_size - 1);
  Value* source = builder.CreateSub(
      last_lane, builder.CreateBinaryIntrinsic(Intrinsic::ctlz, lanes, builder.getFalse()));
  Value* word =
      builder.CreateZExt(builder.CreateBitCast(value, builder.getInt16Ty()), builder.getInt32Ty());
  word = builder.CreateIntrinsic(Intrinsic::nvvm_shfl_sync_idx_i32,
                                 {members, word, source, last_lane});
  return builder.CreateBitCast(builder.CreateTrunc(word, builder.getInt16Ty()), value->getType());
}

void combine(AtomicRMWInst& exchange) {
  IRBuilder<> builder(&exchange);
  Value* members = builder.CreateIntrinsic(Intrinsic::nvvm_activemask, {});
  Value* address = builder.CreatePtrToInt(exchange.getPointerOperand(), builder.getInt64Ty());
  Value* rivals = builder.CreateIntrinsic(Intrinsic::nvvm_match_any_sync_i64, {members, address});
  Value* earlier = builder.CreateAnd(
      rivals, builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_lanemask_lt, {}));
  Value* passed_on = from_last_of(builder, earlier, exchange.getValOperand(), members);
  Value* last = from_last_of(builder, rivals, exchange.getValOperand(), members);

  // The barriers put the first lane's access between every lane's own fences.
  builder.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, members);
  BasicBlock* head = exchange.getParent();
  Instruction* first_only =
      SplitBlockAndInsertIfThen(builder.CreateIsNull(earlier), &exchange, false);
  builder.SetInsertPoint(&exchange);
  PHINode* result = builder.CreatePHI(exchange.getType(), 2);
  builder.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, members);

  exchange.replaceAllUsesWith(result);
  exchange.moveBefore(first_only->getIterator());
  exchange.setOperand(1, last);
  result->addIncoming(&exchange, first_only->getParent());
  result->addIncoming(passed_on, head);
}

}  // namespace

void combine_narrow_exchanges(Function& kernel) {
  for (AtomicRMWInst* update : all_of_kind<AtomicRMWInst>(kernel)) {
    if (update->getOperation() == AtomicRMWInst::Xchg &&
        update->getType()->getPrimitiveSizeInBits() == 16) {
      combine(*update);
    }
  }
}

}  // namespace weft::nvptx
