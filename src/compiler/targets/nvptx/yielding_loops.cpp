#include "compiler/targets/nvptx/yielding_loops.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/subroutines.hpp"
#include "compiler/targets/gpu/item_variance.hpp"

namespace weft::nvptx {
namespace {

using namespace llvm;

/// The card lacks these, so LLVM's back end retries a compare-exchange.
bool becomes_a_loop(const Instruction& instruction) {
  if (!isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return false;
  const unsigned bits = instruction.getOperand(1)->getType()->getScalarSizeInBits();
  if (bits == 8 || bits == 16) return true;
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  return update && update->getOperation() != AtomicRMWInst::FAdd &&
         (update->isFloatingPointOperation() || update->getOperation() == AtomicRMWInst::Nand);
}

bool polls(const Instruction& instruction) {
  if (const auto* call = dyn_cast<CallInst>(&instruction)) {
    return call->isInlineAsm() && call->mayReadFromMemory();
  }
  return !instruction.getType()->isVoidTy() && (instruction.isAtomic() || instruction.isVolatile());
}

using Test = function_ref<bool(const Instruction&)>;

/// Whether a read that `may_poll` has a say in when the loop ends, by a value or through a branch.
bool yields(const Loop& loop, const PostDominatorTree& joins, Test may_poll) {
  SmallSetVector<Instruction*, 16> influenced;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& read : make_filter_range(*block, may_poll)) influenced.insert(&read);
  }
  for (std::size_t next = 0; next < influenced.size(); ++next) {
    Instruction* step = influenced[next];
    if (!loop.contains(step)) continue;
    for (User* user : step->users()) influenced.insert(cast<Instruction>(user));
    if (!step->isTerminator()) continue;
    BasicBlock* join = joins.getNode(step->getParent())->getIDom()->getBlock();
    if (!join || !loop.contains(join)) return true;
    gpu::BlockSet decided = gpu::blocks_between(*step->getParent(), join);
    decided.insert(join);
    for (BasicBlock* block : decided) influenced.insert_range(make_pointer_range(block->phis()));
  }
  return false;
}

/// The instruction before each loop of `function` that yields.
SmallVector<Instruction*> find_entrances(Function& function, Test may_poll) {
  SmallVector<Instruction*> entrances(
      make_pointer_range(make_filter_range(instructions(function), becomes_a_loop)));
  if (none_of(instructions(function), may_poll)) return entrances;
  const DominatorTree dominators(function);
  const PostDominatorTree joins(function);
  const LoopInfo loops(dominators);
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    if (!yields(*loop, joins, may_poll)) continue;
    entrances.push_back(
        dominators.getNode(loop->getHeader())->getIDom()->getBlock()->getTerminator());
  }
  return entrances;
}

/// Each `number` gives another test, or the assembler would know its outcome from an earlier one.
/// The test against zero is taken: it hides the addresses in waiting_warps.cpp.
void fork_before(Instruction& next, unsigned number) {
  IRBuilder<> builder(&next);
  Value* own_bit = builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_lanemask_eq, {});
  Value* never = builder.CreateICmpEQ(own_bit, builder.getInt32(3 * (number + 1)));
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(never, next.getIterator(), /*Unreachable=*/true));
  // No multiple of three is one bit. With an access on both ways, the assembler loads what all
  // accesses need before they part.
  Type* pointer = builder.getPtrTy(NVPTXAS::ADDRESS_SPACE_GLOBAL);
  builder.CreateStore(own_bit, builder.CreateIntToPtr(own_bit, pointer), /*isVolatile=*/true);
  builder.CreateIntrinsic(Intrinsic::trap, {});
}

}  // namespace

void keep_yielding_lanes_apart(Function& kernel) {
  Module& module = *kernel.getParent();
  const bool calls_poll = any_of(subroutines_of(module), [](const Function* subroutine) {
    return any_of(instructions(*subroutine), polls);
  });
  const auto may_poll = [&](const Instruction& instruction) {
    return polls(instruction) || (calls_poll && subroutine_called_by(instruction));
  };
  SmallSetVector<Instruction*, 8> places;
  for (Function& function : module) places.insert_range(find_entrances(function, may_poll));
  if (places.empty()) return;
  places.insert(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (const auto& [number, place] : enumerate(places)) fork_before(*place, number);
}

}  // namespace weft::nvptx
