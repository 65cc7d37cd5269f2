#include "compiler/targets/nvptx/occupancy.hpp"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace weft::nvptx {
namespace {

using namespace llvm;

using Values = SmallPtrSet<const Instruction*, 16>;

constexpr unsigned registers_per_multiprocessor = 65536;
constexpr unsigned most_registers_per_thread = 255;
constexpr unsigned allocation_unit = 8;

unsigned most_resident_threads(StringRef architecture) {
  if (architecture == "sm_75") return 1024;
  return architecture == "sm_86" || architecture == "sm_89" || architecture == "sm_120" ? 1536
                                                                                        : 2048;
}

/// Predicates have registers of their own.
unsigned words_of(const Instruction& value) {
  if (!value.getType()->isSized() || value.getType()->isIntegerTy(1)) return 0;
  return divideCeil(value.getDataLayout().getTypeStoreSize(value.getType()), 4);
}

DenseMap<const BasicBlock*, Values> live_at_ends(const Function& kernel) {
  DenseMap<const BasicBlock*, Values> live;
  for (const Instruction& value : instructions(kernel)) {
    SmallVector<const BasicBlock*> pending;
    for (const Use& use : value.uses()) {
      const auto* user = cast<Instruction>(use.getUser());
      if (const auto* merge = dyn_cast<PHINode>(user)) {
        pending.push_back(merge->getIncomingBlock(use));
      } else if (user->getParent() != value.getParent()) {
        append_range(pending, predecessors(user->getParent()));
      }
    }
    while (!pending.empty()) {
      const BasicBlock* block = pending.pop_back_val();
      if (live[block].insert(&value).second && block != value.getParent()) {
        append_range(pending, predecessors(block));
      }
    }
  }
  return live;
}

unsigned most_live_words(const BasicBlock& block, Values live) {
  unsigned words = 0;
  for (const Instruction* value : live) words += words_of(*value);
  unsigned most = words;
  for (const Instruction& instruction : reverse(block)) {
    if (isa<PHINode>(instruction)) break;
    if (live.erase(&instruction)) words -= words_of(instruction);
    for (const Value* operand : instruction.operands()) {
      const auto* value = dyn_cast<Instruction>(operand);
      if (value && live.insert(value).second) words += words_of(*value);
    }
    most = std::max(most, words);
  }
  return most;
}

}  // namespace

void remark_on_occupancy(const Function& kernel, const Target& target, const Remarks& remarks) {
  const auto live = live_at_ends(kernel);
  unsigned words = 1;
  for (const BasicBlock& block : kernel) {
    words = std::max(words, most_live_words(block, live.lookup(&block)));
  }
  const unsigned registers = alignTo(std::min(words, most_registers_per_thread), allocation_unit);
  const unsigned limit = most_resident_threads(target.instruction_set);
  const unsigned percent = 100 * std::min(registers_per_multiprocessor / registers, limit) / limit;
  remarks.add_for_kernel("about " + Twine(registers) + " registers a thread, which allow " +
                             Twine(percent) + "% occupancy; the driver decides the true number",
                         percent < 50 ? "keep fewer values live at once, or split the kernel" : "");
}

}  // namespace weft::nvptx
