#include "compiler/targets/nvptx/selection_faults.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "compiler/ir/instructions.hpp"

namespace weft::nvptx {
namespace {

using namespace llvm;

bool may_write_between(const LoadInst& load, const StoreInst& store) {
  return load.getParent() != store.getParent() ||
         any_of(make_range(load.getIterator(), store.getIterator()),
                [](const Instruction& between) { return between.mayWriteToMemory(); });
}

/// Makes two copies of the one, each with its store just after its load.
void copy_through_private_memory(LoadInst& load, StoreInst& store) {
  IRBuilder<> builder(&load.getFunction()->getEntryBlock().front());
  Value* kept = builder.CreateAlloca(load.getType());
  builder.SetInsertPoint(load.getNextNode());
  builder.CreateStore(&load, kept);
  builder.SetInsertPoint(&store);
  store.setOperand(0, builder.CreateLoad(load.getType(), kept));
}

}  // namespace

void keep_wide_loads_from_their_stores(Function& function) {
  constexpr std::uint64_t least_looped_bytes = 128;
  for (StoreInst* store : all_of_kind<StoreInst>(function)) {
    auto* load = dyn_cast<LoadInst>(store->getValueOperand());
    if (!load || !load->hasOneUse()) continue;
    if (function.getDataLayout().getTypeStoreSize(load->getType()) < least_looped_bytes) continue;
    if (!load->getType()->isAggregateType()) {
      store->setOperand(0, new FreezeInst(load, "", store->getIterator()));
    } else if (may_write_between(*load, *store)) {
      copy_through_private_memory(*load, *store);
    }
  }
}

void move_within_one_space(Function& function) {
  using namespace NVPTXAS;
  for (MemMoveInst* move : all_of_kind<MemMoveInst>(function)) {
    const unsigned to = move->getDestAddressSpace(), from = move->getSourceAddressSpace();
    if (to == from) continue;
    IRBuilder<> builder(move);
    // An argument's own bytes have no generic address, and nothing writes them.
    const bool may_overlap = (to == ADDRESS_SPACE_GENERIC && from != ADDRESS_SPACE_PARAM) ||
                             from == ADDRESS_SPACE_GENERIC;
    const auto address = [&](Value* pointer) {
      return may_overlap ? builder.CreateAddrSpaceCast(pointer, builder.getPtrTy()) : pointer;
    };
    builder.CreateMemTransferInst(may_overlap ? Intrinsic::memmove : Intrinsic::memcpy,
                                  address(move->getRawDest()), move->getDestAlign(),
                                  address(move->getRawSource()), move->getSourceAlign(),
                                  move->getLength(), move->isVolatile());
    move->eraseFromParent();
  }
}

void keep_shifts_into_the_sign(Function& function) {
  using namespace PatternMatch;
  for (BinaryOperator* operation : all_of_kind<BinaryOperator>(function)) {
    const unsigned sign_bit = operation->getType()->getScalarSizeInBits() - 1;
    if (match(operation, m_Shl(m_Value(), m_SpecificInt(sign_bit)))) {
      operation->setHasNoSignedWrap(false);
    }
  }
}

}  // namespace weft::nvptx
