#include "compiler/targets/nvptx/async_copies.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/ir/instructions.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/targets/gpu/local_memory.hpp"

namespace weft::nvptx {
namespace {

using namespace llvm;

/// Each copy is compared with all that may be under way.
constexpr std::size_t most_copies = 128;

/// The instruction that does the work of a store and its load, if there is one.
Intrinsic::ID copy_for(const Instruction& instruction) {
  if (!gpu::is_tile_copy(instruction)) return Intrinsic::not_intrinsic;
  const auto* store = cast<StoreInst>(&instruction);
  const auto* load = cast<LoadInst>(store->getValueOperand());
  const std::uint64_t bytes = load->getDataLayout().getTypeStoreSize(load->getType());
  switch (std::min(load->getAlign(), store->getAlign()).value() >= bytes ? bytes : 0) {
    case 4: return Intrinsic::nvvm_cp_async_ca_shared_global_4;
    case 8: return Intrinsic::nvvm_cp_async_ca_shared_global_8;
    case 16: return Intrinsic::nvvm_cp_async_ca_shared_global_16;
    default: return Intrinsic::not_intrinsic;
  }
}

class Waits {
 public:
  Waits(Function& kernel, AAResults& aliases) : aliases_(aliases) {
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&kernel)) {
      order_.try_emplace(block, order_.size());
    }
  }

  /// Finds, on each way from `copy`, the first instruction that needs it done.
  void add_for(StoreInst& copy) {
    SmallSetVector<Instruction*, 8> starts;
    starts.insert(copy.getNextNode());
    for (std::size_t next = 0; next < starts.size(); ++next) {
      Instruction* place = starts[next];
      while (!place->isTerminator() && !needs(*place, copy)) place = place->getNextNode();
      if (!place->isTerminator() || !leads_forward(*place)) {
        places_.insert(place);
        continue;
      }
      for (BasicBlock* block : successors(place)) starts.insert(&*block->getFirstNonPHIIt());
    }
  }

  ArrayRef<Instruction*> places() const { return places_.getArrayRef(); }

 private:
  bool leads_forward(const Instruction& terminator) const {
    return terminator.getNumSuccessors() != 0 &&
           all_of(successors(&terminator), [&](const BasicBlock* next) {
             return order_.lookup(next) > order_.lookup(terminator.getParent());
           });
  }

  /// Even two copies may end in either order.
  bool needs(Instruction& later, const StoreInst& copy) const {
    if (copy_for(later) != Intrinsic::not_intrinsic) {
      return !aliases_.isNoAlias(MemoryLocation::get(&later), MemoryLocation::get(&copy));
    }
    if (const auto* load = dyn_cast<LoadInst>(&later)) {
      return !load->isSimple() || load->getPointerAddressSpace() != global_space;
    }
    const auto* call = dyn_cast<CallInst>(&later);
    return later.mayReadOrWriteMemory() || (call && (call->isInlineAsm() || call->isConvergent()));
  }

  AAResults& aliases_;
  DenseMap<const BasicBlock*, unsigned> order_;
  SmallSetVector<Instruction*, 8> places_;
};

}  // namespace

void copy_asynchronously(Function& kernel, FunctionAnalysisManager& analyses) {
  SmallVector<StoreInst*> copies = all_of_kind<StoreInst>(kernel);
  erase_if(copies, [](StoreInst* store) { return copy_for(*store) == Intrinsic::not_intrinsic; });
  if (copies.size() > most_copies) return;

  Waits waits(kernel, analyses.getResult<AAManager>(kernel));
  for (StoreInst* copy : copies) waits.add_for(*copy);
  for (Instruction* place : waits.places()) {
    IRBuilder<>(place).CreateIntrinsic(Intrinsic::nvvm_cp_async_wait_all, {});
  }
  for (StoreInst* store : copies) {
    auto* load = cast<LoadInst>(store->getValueOperand());
    IRBuilder<>(store).CreateIntrinsic(copy_for(*store),
                                       {store->getPointerOperand(), load->getPointerOperand()});
    store->eraseFromParent();
    load->eraseFromParent();
  }
}

}  // namespace weft::nvptx
