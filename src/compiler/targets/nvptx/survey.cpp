#include "compiler/targets/nvptx/survey.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/primitives.hpp"
#include "compiler/targets/nvptx/item_variance.hpp"
#include "compiler/targets/nvptx/local_memory.hpp"

namespace weft::nvptx {
namespace {

using namespace llvm;

/// So many shared loads in straight-line code are an unrolled loop's.
constexpr unsigned many_loads = 8;

bool uses_lanes(const Instruction& instruction) {
  const std::optional<Primitive> primitive = primitive_of(&instruction);
  return primitive == Primitive::sub_group_local_id || primitive == Primitive::sub_group_barrier ||
         primitive == Primitive::ballot || primitive == Primitive::shuffle;
}

bool is_in_cycle(const BasicBlock& block) {
  SmallVector<BasicBlock*> next(successors(const_cast<BasicBlock*>(&block)));
  return !next.empty() && isPotentiallyReachableFromMany(next, &block, nullptr);
}

/// Whether a branch in a loop depends on the result of `source`.
bool steers_a_loop(const Instruction& source) {
  SmallPtrSet<const Instruction*, 16> seen{&source};
  SmallVector<const Instruction*> pending{&source};
  while (!pending.empty()) {
    const Instruction* instruction = pending.pop_back_val();
    if (instruction->isTerminator() && is_in_cycle(*instruction->getParent())) return true;
    for (const User* user : instruction->users()) {
      if (seen.insert(cast<Instruction>(user)).second) pending.push_back(cast<Instruction>(user));
    }
  }
  return false;
}

bool needs_own_thread(const Instruction& instruction) {
  if (const auto* call = dyn_cast<CallInst>(&instruction)) {
    return call->isInlineAsm() && call->isConvergent();
  }
  if (instruction.isAtomic()) {
    return steers_a_loop(instruction) && is_in_cycle(*instruction.getParent());
  }
  return instruction.isVolatile();
}

bool asks_for(const Instruction& instruction, Primitive which, unsigned dimension) {
  return is_primitive(&instruction, which) && dimension_of(&instruction) == dimension;
}

bool is_id_in(const Instruction& instruction, unsigned dimension) {
  return asks_for(instruction, Primitive::global_id, dimension) ||
         asks_for(instruction, Primitive::local_id, dimension);
}

bool neighbours_share_loads(Function& kernel, unsigned dimension) {
  const auto variance = find_item_variance(
      kernel, [&](const Instruction& instruction) { return is_id_in(instruction, dimension); });
  if (!variance) return false;
  unsigned shared = 0;
  for (const Instruction& instruction : instructions(kernel)) {
    const auto* load = dyn_cast<LoadInst>(&instruction);
    if (!load || variance->varies(load) || !variance->is_jammed(load->getParent())) continue;
    if (load->getPointerAddressSpace() == private_space) continue;
    shared += is_in_cycle(*load->getParent()) ? many_loads : 1;
  }
  return shared >= many_loads;
}

bool can_jam_within_group(Function& kernel) {
  const auto is_id = [](const Instruction& instruction) {
    return is_id_in(instruction, 0) || is_id_in(instruction, 1);
  };
  return none_of(instructions(kernel), uses_lanes) && find_item_variance(kernel, is_id);
}

bool can_jam_across_groups(Function& kernel) {
  const auto belongs_to_group = [](const Instruction& instruction) {
    return asks_for(instruction, Primitive::global_id, 0) ||
           asks_for(instruction, Primitive::group_id, 0) ||
           any_of(instruction.operands(),
                  [](const Value* operand) { return names_local_memory(*operand); });
  };
  return find_item_variance(kernel, belongs_to_group).has_value();
}

void measure(Instruction& instruction, Survey& survey) {
  if (!isa<PHINode, GetElementPtrInst, CastInst>(instruction)) ++survey.instructions;
  survey.has_private_arrays |= isa<AllocaInst>(instruction);
  if (isa<LoadInst, StoreInst>(instruction) &&
      getLoadStoreAddressSpace(&instruction) == global_space) {
    const std::uint32_t bytes =
        instruction.getDataLayout().getTypeStoreSize(getLoadStoreType(&instruction));
    survey.narrowest_access_bytes = std::clamp(bytes, 1U, survey.narrowest_access_bytes);
  }
}

}  // namespace

Survey survey_kernel(Function& kernel) {
  Survey survey;
  survey.static_local_bytes = static_local_bytes(*kernel.getParent());
  survey.has_local_arguments = uses_local_arguments(*kernel.getParent());
  survey.cooperates = survey.has_local_arguments || survey.static_local_bytes != 0;
  for (const Instruction& instruction : instructions(kernel)) {
    survey.cooperates |= uses_lanes(instruction) || is_primitive(&instruction, Primitive::barrier);
    survey.needs_own_thread = survey.needs_own_thread || needs_own_thread(instruction);
  }
  return survey;
}

Survey survey_for_tuning(Function& kernel) {
  Survey survey = survey_kernel(kernel);
  for (Instruction& instruction : instructions(kernel)) measure(instruction, survey);
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(kernel, back_edges);
  survey.has_loops = !back_edges.empty();
  survey.shares_loads = {neighbours_share_loads(kernel, 0), neighbours_share_loads(kernel, 1)};
  survey.can_jam_within_group = can_jam_within_group(kernel);
  survey.can_jam_across_groups = survey.cooperates && can_jam_across_groups(kernel);
  return survey;
}

}  // namespace weft::nvptx
