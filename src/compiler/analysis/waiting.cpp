#include "compiler/analysis/waiting.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

#include "compiler/ir/primitives.hpp"

namespace weft {
namespace {

using namespace llvm;

bool may_poll(const Instruction& instruction) {
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
    return !load->isSimple() && load->getPointerAddressSpace() != private_space;
  }
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
    const auto* step = dyn_cast<ConstantInt>(update->getValOperand());
    return update->getOperation() != AtomicRMWInst::Add || (step && step->isZero());
  }
  return isa<AtomicCmpXchgInst>(instruction);
}

bool steers(const Instruction& read, const Loop& loop) {
  SmallSetVector<const Instruction*, 16> influenced;
  influenced.insert(&read);
  for (size_t next = 0; next < influenced.size(); ++next) {
    if (influenced[next]->isTerminator()) return true;
    for (const User* user : influenced[next]->users()) {
      if (loop.contains(cast<Instruction>(user))) influenced.insert(cast<Instruction>(user));
    }
  }
  return false;
}

}  // namespace

const Instruction* find_wait(const LoopInfo& loops) {
  for (const Loop* loop : loops) {
    for (const BasicBlock* block : loop->blocks()) {
      for (const Instruction& instruction : *block) {
        if (may_poll(instruction) && steers(instruction, *loop)) return &instruction;
      }
    }
  }
  return nullptr;
}

}  // namespace weft
