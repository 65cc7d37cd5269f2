#include "compiler/targets/gpu/survey.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/addresses.hpp"
#include "compiler/analysis/lock_step.hpp"
#include "compiler/analysis/waiting.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/targets/gpu/bit_mixing.hpp"
#include "compiler/targets/gpu/load_ahead.hpp"
#include "compiler/targets/gpu/local_memory.hpp"

namespace weft::gpu {
namespace {

using namespace llvm;

/// So many shared loads in straight-line code are an unrolled loop's.
constexpr unsigned many_loads = 8;

bool uses_lanes(const Instruction& instruction) {
  const std::optional<Primitive> primitive = primitive_of(&instruction);
  return primitive == Primitive::sub_group_local_id || primitive == Primitive::sub_group_barrier ||
         primitive == Primitive::ballot || primitive == Primitive::shuffle;
}

/// Code that counts on lock step passes its values by volatile stores, in any shared memory.
bool may_see_its_thread(const Instruction& instruction) {
  if (const auto* call = dyn_cast<CallInst>(&instruction)) {
    return call->isInlineAsm() && call->isConvergent();
  }
  const auto* store = dyn_cast<StoreInst>(&instruction);
  return store && store->isVolatile() && !store->isAtomic() && !is_private_access(*store);
}

bool asks_for(const Instruction& instruction, Primitive which, unsigned dimension) {
  return is_primitive(&instruction, which) && dimension_of(&instruction) == dimension;
}

bool is_id_in(const Instruction& instruction, unsigned dimension) {
  return asks_for(instruction, Primitive::global_id, dimension) ||
         asks_for(instruction, Primitive::local_id, dimension);
}

bool shares_loads(const std::optional<ItemVariance>& variance, const LoopInfo& loops) {
  if (!variance) return false;
  unsigned shared = 0;
  for (const BasicBlock* block : variance->jammed) {
    for (const Instruction& load : *block) {
      if (isa<LoadInst>(load) && !variance->varies(&load) &&
          getLoadStoreAddressSpace(&load) != private_space) {
        shared += loops.getLoopFor(block) ? many_loads : 1;
      }
    }
  }
  return shared >= many_loads;
}

bool mostly_parts_ways(const std::optional<ItemVariance>& variance, const Function& kernel) {
  if (!variance) return false;
  std::size_t together = 0;
  for (const BasicBlock* block : variance->jammed) together += block->size();
  return 2 * together < kernel.getInstructionCount();
}

bool often_mixes_bits(const Function& kernel) {
  std::size_t mixing = 0;
  for (const BasicBlock& block : make_filter_range(kernel, mixes_bits)) mixing += block.size();
  return 3 * mixing >= kernel.getInstructionCount();
}

bool can_jam_within_group(Function& kernel) {
  const auto is_id = [](const Instruction& instruction) {
    return is_id_in(instruction, 0) || is_id_in(instruction, 1);
  };
  return none_of(instructions(kernel), uses_lanes) && find_item_variance(kernel, is_id);
}

bool belongs_to_group(const Instruction& instruction) {
  return asks_for(instruction, Primitive::global_id, 0) ||
         asks_for(instruction, Primitive::group_id, 0) ||
         any_of(instruction.operands(),
                [](const Value* operand) { return names_local_memory(*operand); });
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
  survey.uses_lanes = any_of(instructions(kernel), uses_lanes);
  survey.cooperates |= survey.uses_lanes || any_of(instructions(kernel), is_barrier);
  survey.waits = !find_waits(LoopInfo(DominatorTree(kernel))).empty();
  survey.needs_own_thread = survey.waits || counts_on_lock_step(kernel) ||
                            any_of(instructions(kernel), may_see_its_thread);
  survey.mixes_bits = often_mixes_bits(kernel);
  return survey;
}

Survey survey_for_tuning(Function& kernel) {
  Survey survey = survey_kernel(kernel);
  survey.kernel = &kernel;
  for (Instruction& instruction : instructions(kernel)) measure(instruction, survey);
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  survey.has_loops = !loops.empty();
  // The work-items of a thread must meet again at the end, also after the test of the range.
  const bool may_never_end =
      any_of(loops, [](const Loop* loop) { return loop->hasNoExitBlocks(); });
  if (survey.needs_own_thread || may_never_end) return survey;
  survey.has_tile_copies = any_of(instructions(kernel), is_tile_copy);
  survey.has_tile_loads = any_of(loops.getLoopsInPreorder(), [&](const Loop* loop) {
    return !tile_loads(*loop, loops, dominators).empty();
  });

  for (const unsigned dimension : {0, 1}) {
    survey.among_neighbours[dimension] = find_item_variance(
        kernel, [&](const Instruction& instruction) { return is_id_in(instruction, dimension); });
    survey.shares_loads[dimension] = shares_loads(survey.among_neighbours[dimension], loops);
    survey.parts_ways[dimension] = mostly_parts_ways(survey.among_neighbours[dimension], kernel);
  }
  survey.can_jam_within_group = can_jam_within_group(kernel);
  if (survey.cooperates) survey.among_groups = find_item_variance(kernel, belongs_to_group);
  return survey;
}

}  // namespace weft::gpu
