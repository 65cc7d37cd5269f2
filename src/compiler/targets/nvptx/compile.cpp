// The steps from a lowered kernel to PTX, in order.
#include "compiler/targets/nvptx/compile.hpp"

#include <llvm/IR/DebugInfo.h>

#include "compiler/ir/saturation.hpp"
#include "compiler/lower/distances.hpp"
#include "compiler/lower/half_overflow.hpp"
#include "compiler/lower/zero_extremes.hpp"
#include "compiler/targets/gpu/local_memory.hpp"
#include "compiler/targets/gpu/read_only_loads.hpp"
#include "compiler/targets/gpu/remarks.hpp"
#include "compiler/targets/gpu/work_items.hpp"
#include "compiler/targets/nvptx/approximations.hpp"
#include "compiler/targets/nvptx/async_copies.hpp"
#include "compiler/targets/nvptx/atomics.hpp"
#include "compiler/targets/nvptx/constant_data.hpp"
#include "compiler/targets/nvptx/conversions.hpp"
#include "compiler/targets/nvptx/entry.hpp"
#include "compiler/targets/nvptx/float_atomics.hpp"
#include "compiler/targets/nvptx/inline_ptx.hpp"
#include "compiler/targets/nvptx/integer_units.hpp"
#include "compiler/targets/nvptx/machine.hpp"
#include "compiler/targets/nvptx/narrow_exchange.hpp"
#include "compiler/targets/nvptx/packed_shorts.hpp"
#include "compiler/targets/nvptx/retarget.hpp"
#include "compiler/targets/nvptx/waiting_warps.hpp"
#include "compiler/targets/nvptx/warps.hpp"
#include "compiler/targets/nvptx/yielding_loops.hpp"
#include "compiler/vectorize/canonical_form.hpp"

namespace weft::nvptx {
namespace {

using namespace llvm;
using gpu::Compilation;

constexpr FunctionStage meaning[] = {
    {"inline-ptx", [](FunctionState& in) { classify_inline_ptx(in.code); }},
    {"read-only-loads", [](FunctionState& in) { gpu::mark_read_only_loads(in.code, in.job); }},
    {"order-atomics", [](FunctionState& in) { order_atomics(in.code); }},
    {"approximate", [](FunctionState& in) { approximate(in.code); }},
};

constexpr FunctionStage instructions[] = {
    {"reveal-halves", [](FunctionState& in) { reveal_conversions_to_half(in.code); }},
    {"narrow-exchanges", [](FunctionState& in) { combine_narrow_exchanges(in.code); }},
    {"denormal-scaling", [](FunctionState& in) { skip_denormal_scaling(in.code); }},
    {"pin-approximations", [](FunctionState& in) { pin_approximations(in.code); }},
    {"convert-by-addition", [](FunctionState& in) { convert_by_addition(in.code); }},
    {"saturate-by-instruction", [](FunctionState& in) { saturate_by_instruction(in.code); }},
    {"wide-saturation", [](FunctionState& in) { spell_out_saturation(in.code); }},
    {"wide-distances", [](FunctionState& in) { spell_out_distances(in.code); }},
    {"chosen-zeros", [](FunctionState& in) { keep_chosen_zeros(in.code); }},
    {"atomic-denormals", [](FunctionState& in) { keep_atomic_denormals(in.code); }},
    {"unpack-shorts", [](FunctionState& in) { unpack_short_arithmetic(in.code); }},
    {"merge-logic", [](FunctionState& in) { merge_logic(in.code); }},
};

/// Driver 580 may not gather a warp after a loop with two entries, and yet count the turns of the
/// loop around it once for the whole warp, which then never ends.
constexpr FunctionStage loops[] = {
    {"one-entry", [](FunctionState& in) { make_reducible(in.code, in.passes); }},
};

/// Prefixed, as a kernel may be named like a word of PTX. Profilers show this name.
std::string entry_name(StringRef kernel) {
  std::string name = "cl_";
  for (const char letter : kernel) name += isAlnum(letter) ? letter : '_';
  return name;
}

void move_to_target(Compilation& compilation) {
  // PTX carries no lines. Remarks need them until they are made.
  if (!compilation.job.remarks) StripDebugInfo(compilation.module);
  compilation.kernel = &retarget(*compilation.kernel, compilation.machine);
  compilation.kernel->setName(entry_name(compilation.job.signature.name));
  compilation.result.entry = compilation.kernel->getName();
}

void share_out_sums(Compilation& compilation) {
  if (compilation.plan.adds_on_multiplier) add_on_multiplier(*compilation.kernel);
}

void copy_tiles(Compilation& compilation) {
  if (!compilation.plan.copies_asynchronously) return;
  copy_asynchronously(*compilation.kernel, compilation.passes.analyses());
}

Error emit(Compilation& compilation) {
  StripDebugInfo(compilation.module);
  std::string& image = compilation.result.image;
  if (compilation.job.output != Output::ir) {
    return emit_ptx(compilation.module, compilation.machine).moveInto(image);
  }
  raw_string_ostream(image) << compilation.module;
  return Error::success();
}

constexpr Stage<Compilation> stages[] = {
    {"settle", [](Compilation& it) { return it.run_everywhere(meaning); }, {inlined, contracted}},
    {"retarget", move_to_target},
    {"simplify", gpu::simplify},
    {"plan", gpu::choose_plan},
    {"map", gpu::map, {}, {gpu::mapped}},
    {"waiting-warps", [](Compilation& it) { keep_waiting_lanes_apart(*it.kernel); }},
    {"warps", lower_warp_primitives, {gpu::mapped}, {without_primitives}},
    {"bounds", declare_launch_bounds},
    {"load-ahead", gpu::load_ahead},
    {"optimize", gpu::optimize, {without_primitives}},
    {"multiplier", share_out_sums},
    {"instructions", [](Compilation& it) { return it.run_everywhere(instructions); }},
    {"remarks", gpu::add_remarks},
    {"async-copies", copy_tiles},
    {"reducible", [](Compilation& it) { return it.run_everywhere(loops); }},
    {"local-layout", [](Compilation& it) { gpu::lay_out_variables(it.module); }},
    {"constant-data", [](Compilation& it) { spell_out_constant_data(it.module); }},
    {"yielding-loops", [](Compilation& it) { keep_yielding_lanes_apart(*it.kernel); }},
    {"await", await_earlier_kernel},
    {"emit", emit, {without_primitives}},
};

}  // namespace

ArrayRef<FunctionStage> meaning_stages() { return meaning; }
ArrayRef<FunctionStage> instruction_stages() { return instructions; }

Expected<KernelCode> compile(Function& kernel, const Job& job) {
  auto machine = create_machine(job.target);
  if (!machine) return machine.takeError();
  Module& module = *kernel.getParent();
  Compilation compilation{
      module, job, **machine, hardware_of(job.target), PassRunner(machine->get()), &kernel};
  if (Error error = run_kernel_stages(stages, compilation, module, job)) return error;
  return std::move(compilation.result);
}

}  // namespace weft::nvptx
