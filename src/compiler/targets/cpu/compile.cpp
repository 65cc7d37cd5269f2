// The CPU's pipeline. Its table of stages is at the end.
#include "compiler/targets/cpu/compile.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/analysis/waiting.hpp"
#include "compiler/analysis/work_bound.hpp"
#include "compiler/ir/debug_variables.hpp"
#include "compiler/ir/gang_calls.hpp"
#include "compiler/ir/math_instructions.hpp"
#include "compiler/ir/pipeline.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/saturation.hpp"
#include "compiler/ir/subroutines.hpp"
#include "compiler/lower/across_calls.hpp"
#include "compiler/lower/distances.hpp"
#include "compiler/lower/flat_signatures.hpp"
#include "compiler/lower/half_overflow.hpp"
#include "compiler/lower/retry_loops.hpp"
#include "compiler/lower/zero_extremes.hpp"
#include "compiler/regions/extra_barriers.hpp"
#include "compiler/regions/fold_rows.hpp"
#include "compiler/regions/ids.hpp"
#include "compiler/regions/split_inductions.hpp"
#include "compiler/regions/split_records.hpp"
#include "compiler/targets/cpu/gangs.hpp"
#include "compiler/targets/cpu/link.hpp"
#include "compiler/targets/cpu/lone_stores.hpp"
#include "compiler/targets/cpu/lower_atomics.hpp"
#include "compiler/targets/cpu/optimize.hpp"
#include "compiler/targets/cpu/plan_region.hpp"
#include "compiler/targets/cpu/plans.hpp"
#include "compiler/targets/cpu/solo_atomics.hpp"
#include "compiler/targets/cpu/unroll_rows.hpp"
#include "compiler/targets/cpu/wide_masks.hpp"
#include "compiler/targets/cpu/x86_extremes.hpp"
#include "compiler/targets/cpu/x86_fences.hpp"
#include "compiler/targets/cpu/x86_mask_shuffles.hpp"
#include "compiler/targets/cpu/x86_products.hpp"
#include "compiler/vectorize/calls.hpp"
#include "compiler/vectorize/canonical_form.hpp"
#include "compiler/vectorize/chosen_loads.hpp"
#include "compiler/vectorize/narrow_addresses.hpp"
#include "compiler/vectorize/scalarize.hpp"

namespace weft::cpu {
namespace {

using namespace llvm;

/// Narrow addresses must reach all of a thread's scratch memory.
constexpr std::uint64_t max_scratch_bytes = 1ULL << 30;
/// At width 1, private variables up to this size stay on the stack, where debuggers find them.
constexpr std::uint64_t max_stack_bytes = 32 << 10;

void begin_body(Compilation& in) {
  const LaunchFacts& facts = in.job.variant.facts;
  in.machine.adopt(in.module);
  in.kernel.mapping = choose_ids(*in.code, fuse_groups(*in.code, facts), in.job);
  in.code = &make_body(*in.code, in.kernel.mapping.ids, facts, in.job.sub_group_size());
  in.kernel.debug_scope = in.code->getSubprogram();
  if (!in.is_thorough() || in.kernel.mapping.ids != Ids::global) return;
  if (const std::uint32_t length = fold_into_rows(*in.code, facts, in.passes)) {
    in.kernel.mapping.folded_row = length;
    in.kernel.mapping.extents = {length, divideCeil(facts.global_size[0], length), 1};
  }
}

void choose_schedule(Compilation& in) {
  const auto plans = list_plans(*in.code, in.kernel.mapping, in.job, in.machine.set(), in.passes);
  in.schedule = plans[in.job.variant.plan % plans.size()];
  in.result.plan_count = plans.size();
}

void split_values(Function& code, PassRunner& passes) {
  split_aggregates(code);
  split_vectors(code, passes);
}

void optimize_function(Function& code, Compilation& in) {
  if (in.optimizes()) {
    // Splitting first lets the optimiser drop unused components.
    if (in.has_lanes()) split_values(code, in.passes);
    optimize_work_item(code, in.is_thorough(), in.passes);
    if (!replace_retried_sums(code).empty()) in.passes.run(code, "early-cse,adce");
  }
  make_canonical(code, in.passes);
}

void clean_up(Function& code, PassRunner& passes) {
  passes.run(code,
             "sccp,simplifycfg,zero-stray-reads,early-cse,instcombine<no-verify-fixpoint>,"
             "simplifycfg,adce");
  make_canonical(code, passes);
}

/// Constants go down the tree of calls, and what they have left unchanged comes back up.
void optimize_across_calls(Compilation& in) {
  SmallVector<Function*> subroutines = subroutines_of(in.module);
  for (Function* subroutine : reverse(subroutines)) {
    if (take_constant_operands(*subroutine)) clean_up(*subroutine, in.passes);
  }
  for (Function* subroutine : subroutines) {
    if (any_of(instructions(*subroutine), subroutine_called_by)) clean_up(*subroutine, in.passes);
    bypass_unchanged_results(*subroutine);
  }
  if (!subroutines.empty()) clean_up(*in.code, in.passes);
}

void optimize(Compilation& in) {
  for (Function* subroutine : subroutines_of(in.module)) {
    optimize_function(*subroutine, in);
    Function& flat = flatten_signature(*subroutine);
    in.passes.run(flat, "sroa,early-cse,instcombine<no-verify-fixpoint>,adce");
    make_canonical(flat, in.passes);
  }
  optimize_function(*in.code, in);
  if (in.is_thorough()) optimize_across_calls(in);
  in.result.most_steps = most_steps(*in.code);
  in.result.may_wait = !find_waits(LoopInfo(DominatorTree(*in.code))).empty();
}

/// Leaves scalar code with narrow addresses, which InstCombine must not see again.
void prepare_for_lanes(Function& code, Compilation& in) {
  const Mapping& mapping = in.kernel.mapping;
  // SROA may have made new vectors.
  split_values(code, in.passes);
  if (in.is_thorough() && !is_subroutine(code) && mapping.width > 1) {
    if (unroll_row_walks(code, mapping.axes, mapping.width, in.passes)) {
      in.passes.run(code, "simplifycfg");
      make_canonical(code, in.passes);
    }
    const Shapes shapes(code, gang_seeds(code, mapping.axes, mapping.width, 1), Scope::gang);
    if (split_chosen_loads(code, shapes)) make_canonical(code, in.passes);
  }
  expand_compound_operations(code);
  narrow_addresses(code, in.job);
  in.passes.run(code, "early-cse,adce");
}

void prepare(Compilation& in) {
  Mapping& mapping = in.kernel.mapping;
  if (mapping.has_sub_groups) {
    mapping.width = in.job.sub_group_size();
  } else if (in.schedule.lanes == Lanes::work_items) {
    choose_axes(mapping, *in.code, in.machine.unit());
  }
  // Callers go first, since they tell what a subroutine's pointers lead to.
  SmallVector<Function*> functions = subroutines_of(in.module);
  functions.push_back(in.code);
  for (Function* function : reverse(functions)) {
    if (in.has_lanes()) {
      prepare_for_lanes(*function, in);
    } else if (in.optimizes()) {
      rejoin_vectors(*function, in.passes);
      make_canonical(*function, in.passes);
    }
  }
}

bool may_use_stack(const Function& body) {
  return private_bytes(body) <= max_stack_bytes &&
         none_of(instructions(body), [](const Instruction& call) {
           return is_primitive(&call, Primitive::is_private);
         });
}

/// A subroutine runs for one vector at a time, and never beside itself, so it needs one frame.
void place_frames(Compilation& in) {
  const Mapping& mapping = in.kernel.mapping;
  extend_subroutines(*in.code);
  for (Function* subroutine : subroutines_of(in.module)) {
    place_private_arrays(*subroutine, gang_slots(mapping, {.width = mapping.width}), in.scratch);
    in.passes.run(*subroutine, "early-cse,adce");
    make_canonical(*subroutine, in.passes);
  }
}

void place(Compilation& in) {
  Function& body = *in.code;
  const Mapping& mapping = in.kernel.mapping;
  const bool barriers = has_barriers(body);
  if (!barriers) in.only_gang = choose_gang(body, mapping, in.schedule, in.machine.set());
  in.slots = barriers ? group_slots(mapping) : gang_slots(mapping, *in.only_gang);
  if (barriers && mapping.width > 1) {
    make_canonical(body, in.passes);
    split_local_records(body, gang_seeds(body, mapping.axes, mapping.width, 1));
  } else if (in.schedule.lanes == Lanes::own_loops) {
    split_local_records(body, {});
  }
  if (in.optimizes() && !in.result.may_wait && !in.job.variant.checked) {
    in.kernel.tallies = start_tallies(body, in.scratch);
    in.kernel.is_solo = in.schedule.solo && mark_solo_atomics(body, in.job.signature);
  }
  if (in.kernel.is_solo) {
    in.remarks().add_for_kernel("one thread: atomic operations without locks beat more cores",
                                "add up in local memory first, so that groups seldom meet");
  }
  place_frames(in);
  in.kernel.static_local_bytes = place_local_variables(body);
  if (barriers || in.schedule.lanes == Lanes::work_items || !may_use_stack(body)) {
    place_private_arrays(body, in.slots, in.scratch);
  }
  if (in.optimizes()) in.passes.run(body, "early-cse,adce");
}

Error cut(Compilation& in) {
  Function& body = *std::exchange(in.code, nullptr);
  if (has_barriers(body)) {
    make_canonical(body, in.passes);
    add_barriers_at_joins(body);
    split_inductions(body);
  }
  in.kernel.regions = cut_at_barriers(body, in.slots, in.scratch, in.remarks());
  in.kernel.scratch_bytes = in.scratch.bytes();
  if (in.kernel.scratch_bytes <= max_scratch_bytes) return Error::success();
  return createStringError("the kernel's private memory comes to more than 1 GiB a work-group");
}

Error plan_regions(Compilation& in) {
  for (const Region& region : in.kernel.regions.list) {
    Expected<PlannedRegion> planned = plan_region(*region.code, in);
    if (!planned) return planned.takeError();
    planned->band_rows =
        in.schedule.tiled ? std::max(tile_rows, planned->gang.rows) : planned->gang.rows;
    in.kernel.planned.push_back(*planned);
  }
  return Error::success();
}

Error widen_regions(Compilation& in) {
  WideSubroutines subroutines;
  in.code = &build_entry(in.kernel, in.job,
                         {.unit = in.machine.unit(),
                          .thorough = in.is_thorough(),
                          .streams = in.schedule.streams,
                          .remarks = in.remarks(),
                          .subroutines = &subroutines});
  if (!in.optimizes()) declare_anchored_variables(*in.code);
  // Always verified, since the back end may crash on what is not well formed.
  for (const Function& function : in.module) {
    if (Error error = well_formed(function)) {
      return createStringError("internal error in the vectoriser: " + toString(std::move(error)));
    }
  }
  in.passes.run(in.module, "globaldce");
  return Error::success();
}

void fit_to_instructions(Function& function, const Compilation& in) {
  if (in.machine.unit().mask_registers) {
    spell_out_lone_stores(function, in.machine.unit().bits);
    clear_after_mask_shuffles(function);
  } else {
    widen_masks(function);
  }
  if (!in.module.getTargetTriple().isX86()) return;
  spell_out_saturation(function);
  multiply_in_place(function);
}

void finish_function(Function& function, Compilation& in) {
  lower_atomics(function);
  lower_gang_calls(function);
  const bool is_plain = !in.optimizes() && in.kernel.mapping.width == 1;
  if (!is_plain) optimize_entry(function, in.is_thorough(), in.passes);
  reveal_conversions_to_half(function);
  spell_out_distances(function);
  if (!is_plain) fit_to_instructions(function, in);
  if (!in.module.getTargetTriple().isX86()) {
    keep_chosen_zeros(function);
    return;
  }
  // Plain code needs these too: with AVX-512, LLVM 22's own `fmax` of a NaN and a converted integer
  // gives the NaN.
  spell_out_extremes(function, in.job.target);
  hide_shifted_products(function);
  if (in.machine.unit().mask_registers) {
    hide_chosen_bit_merges(function);
  } else {
    hide_masks_of_loads(function);
  }
}

void finish(Compilation& in) {
  for (Function& function : in.module) {
    select_math_instructions(function);
    if (&function == in.code || is_subroutine(function)) finish_function(function, in);
  }
  in.passes.run(in.module, "globaldce");
}

void describe(Compilation& in) {
  const PlannedKernel& kernel = in.kernel;
  KernelCode& result = in.result;
  result.entry = in.code->getName().str();
  result.static_local_bytes = kernel.static_local_bytes;
  result.scratch_bytes = kernel.scratch_bytes;
  result.is_solo = kernel.is_solo;
  result.flat = kernel.mapping.ids == Ids::global;
  for (const PlannedRegion& region : kernel.planned) {
    result.gang_size = std::max(result.gang_size, region.gang.size());
  }
  const PlannedRegion& first = kernel.planned.front();
  result.grain[first.axes.lanes] = first.gang.lanes();
  result.grain[first.axes.rows] = first.band_rows;
  if (const std::uint32_t row = kernel.mapping.folded_row)
    result.grain = {row * result.grain[1], 1, 1};
}

Error emit(Compilation& in) {
  describe(in);
  if (in.job.output == Output::ir) {
    raw_string_ostream(in.result.image) << in.module;
    return Error::success();
  }
  const auto level = in.is_thorough() ? CodeGenOptLevel::Default
                     : in.optimizes() ? CodeGenOptLevel::Less
                                      : CodeGenOptLevel::None;
  Expected<std::string> image = in.machine.emit(in.module, in.job.output, level);
  if (image && in.job.output == Output::loadable) image = link_shared_object(*image);
  return std::move(image).moveInto(in.result.image);
}

/// Builtins that stay out of line are compiled as they are.
Error canonical_work_item(const Function& function) {
  const bool is_builtin = function.hasFnAttribute(Attribute::NoInline) && !is_subroutine(function);
  return is_builtin ? Error::success() : canonical(function);
}

constexpr Stage<Compilation> stages[] = {
    {"body", begin_body, {inlined, contracted}, {without_item_ids}},
    {"schedule", choose_schedule, {without_item_ids}},
    {"optimize", optimize, {}, {canonical_work_item}},
    {"prepare", prepare, {canonical_work_item}},
    {"place", place},
    {"cut", cut, {}, {without_barriers}},
    {"plan-regions", plan_regions, {without_barriers}},
    {"widen", widen_regions, {without_barriers}, {without_primitives}},
    {"finish", finish, {without_primitives}},
    {"emit", emit},
};

}  // namespace

Expected<KernelCode> compile(Function& kernel, const Job& job) {
  Expected<Machine&> machine = Machine::find(job.target);
  if (!machine) return machine.takeError();
  Module& module = *kernel.getParent();
  Compilation compilation{module, job, *machine, PassRunner(&machine->code_generator()), &kernel};
  if (Error error = run_kernel_stages(stages, compilation, module, job)) return error;
  return std::move(compilation.result);
}

}  // namespace weft::cpu
