#include "tools/opt/passes.hpp"

#include <llvm/Passes/PassBuilder.h>

#include "compiler/fuse/grid_stride.hpp"
#include "compiler/fuse/plain_integers.hpp"
#include "compiler/ir/pass_runner.hpp"
#include "compiler/ir/saturation.hpp"
#include "compiler/lower/address_spaces.hpp"
#include "compiler/lower/check_program.hpp"
#include "compiler/lower/describe_accesses.hpp"
#include "compiler/lower/known_arguments.hpp"
#include "compiler/lower/lower_kernel.hpp"
#include "compiler/lower/lower_printf.hpp"
#include "compiler/lower/opaque_types.hpp"
#include "compiler/lower/pointer_distances.hpp"
#include "compiler/lower/program_variables.hpp"
#include "compiler/lower/range_facts.hpp"
#include "compiler/lower/remove_unreachable.hpp"
#include "compiler/lower/settle_meaning.hpp"
#include "compiler/lower/struct_arguments.hpp"
#include "compiler/lower/verify_defined.hpp"
#include "compiler/regions/extra_barriers.hpp"
#include "compiler/regions/split_inductions.hpp"
#include "compiler/targets/cpu/compile.hpp"
#include "compiler/targets/cpu/lower_atomics.hpp"
#include "compiler/targets/cpu/unroll.hpp"
#include "compiler/targets/cpu/wide_masks.hpp"
#include "compiler/targets/cpu/x86_extremes.hpp"
#include "compiler/targets/cpu/x86_mask_shuffles.hpp"
#include "compiler/targets/cpu/x86_products.hpp"
#include "compiler/targets/gpu/load_ahead.hpp"
#include "compiler/targets/gpu/optimize.hpp"
#include "compiler/targets/gpu/prepare_to_jam.hpp"
#include "compiler/targets/nvptx/async_copies.hpp"
#include "compiler/targets/nvptx/compile.hpp"
#include "compiler/vectorize/canonical_form.hpp"
#include "compiler/vectorize/narrow_addresses.hpp"
#include "compiler/vectorize/scalarize.hpp"
#include "compiler/vectorize/yield.hpp"
#include "tools/opt/cpu_passes.hpp"

namespace weft {
namespace {

using namespace llvm;

struct ModuleState {
  Module& code;
  const Job& job;
  PassRunner& passes;
};

/// Takes a lowered kernel through its target's pipeline, as far as Job::last_stage.
Error run_target(ModuleState& in) {
  Function& kernel = *in.code.getFunction(in.job.signature.name);
  const bool is_cpu = in.job.target.kind == DeviceKind::cpu;
  return (is_cpu ? cpu::compile(kernel, in.job) : nvptx::compile(kernel, in.job)).takeError();
}

void print_usage(const KernelSignature& kernel) {
  const auto& [groups, sub_groups, atomics, prints] = kernel.usage;
  outs() << "; uses:" << (groups ? " groups" : "") << (sub_groups ? " sub-groups" : "")
         << (atomics ? " atomics" : "") << (prints ? " printf" : "") << "\n; may write:";
  for (const weft::Argument& argument : kernel.arguments) outs() << ' ' << int{argument.may_write};
  outs() << '\n';
}

/// The parts of larger stages. Each runs on every function that the input defines.
constexpr FunctionStage function_passes[] = {
    {"plain-integers", [](FunctionState& in) { fuse::make_integers_plain(in.code); }},
    {"grid-strides", [](FunctionState& in) { fuse::flatten_grid_strides(in.code); }},
    {"distant-pointers", [](FunctionState& in) { detach_distant_pointers(&in.code); }},
    {"verify-defined", [](FunctionState& in) { return fully_defined(in.code); }},
    {"describe-accesses", [](FunctionState& in) { describe_accesses(in.code, in.job); }},
    {"known-arguments",
     [](FunctionState& in) { apply_known_arguments(in.code, in.job.variant.facts); }},
    {"lower-printf", [](FunctionState& in) { lower_printf(&in.code); }},
    {"named-address-spaces", [](FunctionState& in) { infer_address_spaces(in.code, in.passes); }},
    {"program-variables", [](FunctionState& in) { lower_program_variables(in.code); }},
    {"range-facts", [](FunctionState& in) { apply_range_facts(in.code, in.job); }},
    {"remove-unreachable", [](FunctionState& in) { remove_unreachable(in.code); }},
    {"struct-arguments", [](FunctionState& in) { share_struct_arguments(in.code); }},

    {"canonical-form", [](FunctionState& in) { make_canonical(in.code, in.passes); }},
    {"async-copies",
     [](FunctionState& in) { nvptx::copy_asynchronously(in.code, in.passes.analyses()); }},
    {"load-ahead", [](FunctionState& in) { gpu::load_tiles_ahead(in.code); }},
    {"prepare-to-jam", [](FunctionState& in) { gpu::prepare_to_jam(in.code, in.passes); }},
    {"cpu-atomics", [](FunctionState& in) { cpu::lower_atomics(in.code); }},
    {"expand-compound-operations", [](FunctionState& in) { expand_compound_operations(in.code); }},
    {"extra-barriers", [](FunctionState& in) { add_barriers_at_joins(in.code); }},
    {"narrow-addresses", [](FunctionState& in) { narrow_addresses(in.code, in.job); }},
    {"split-aggregates", [](FunctionState& in) { split_aggregates(in.code); }},
    {"split-inductions", [](FunctionState& in) { split_inductions(in.code); }},
    {"split-vectors", [](FunctionState& in) { split_vectors(in.code, in.passes); }},
    {"unroll-constant-loops",
     [](FunctionState& in) { cpu::unroll_constant_loops(in.code, true, in.passes); }},
    {"wide-masks", [](FunctionState& in) { cpu::widen_masks(in.code); }},
    {"x86-extremes", [](FunctionState& in) { cpu::spell_out_extremes(in.code, in.job.target); }},
    {"x86-mask-shuffles", [](FunctionState& in) { cpu::clear_after_mask_shuffles(in.code); }},
    {"x86-products", [](FunctionState& in) { cpu::multiply_in_place(in.code); }},
    {"spell-out-saturation", [](FunctionState& in) { spell_out_saturation(in.code); }},
    {"yield", [](FunctionState& in) { yield_at_waits(in.code); }},
};

constexpr Stage<ModuleState> module_passes[] = {
    {"check-program", [](ModuleState& in) { return check_program(in.code); }},
    {"lower-kernel", [](ModuleState& in) { return lower_kernel(in.code, in.job).takeError(); }},
    {"target", run_target},
    {"print-usage", [](ModuleState& in) { print_usage(in.job.signature); }},
    {"opaque-types", [](ModuleState& in) { replace_opaque_types(in.code); }},

    {"cut-at-barriers", [](ModuleState& in) { opt::cut_at_barriers(in.code, in.job); }},
    {"interior", [](ModuleState& in) { opt::make_interior(in.code, in.passes); }},
    {"make-body", [](ModuleState& in) { opt::make_body(in.code, in.job, in.passes); }},
    {"place-variables", [](ModuleState& in) { opt::place_variables(in.code, in.job); }},
    {"print-shapes", [](ModuleState& in) { opt::print_shapes(in.code); }},
    {"print-waits", [](ModuleState& in) { opt::print_waits(in.code); }},
    {"unroll-row-walks", [](ModuleState& in) { opt::unroll_row_walks(in.code, in.passes); }},
    {"widen", [](ModuleState& in) { opt::widen(in.code, in.job, in.passes); }},
};

template <typename Unit, typename State>
struct StagePass : PassInfoMixin<StagePass<Unit, State>> {
  PreservedAnalyses run(Unit& code, AnalysisManager<Unit>&) {
    PassRunner passes;
    State state{code, job, passes};
    ExitOnError("weft-opt: ")(stage.run(state));
    return PreservedAnalyses::none();
  }
  const Stage<State>& stage;
  const Job& job;
};

template <typename Unit, typename State>
void register_stages(PassBuilder& builder, ArrayRef<Stage<State>> stages, const Job& job) {
  builder.registerPipelineParsingCallback([stages, &job](StringRef name, PassManager<Unit>& passes,
                                                         ArrayRef<PassBuilder::PipelineElement>) {
    const auto* stage = std::ranges::find(stages, name, &Stage<State>::name);
    if (stage == stages.end()) return false;
    passes.addPass(StagePass<Unit, State>{{}, *stage, job});
    return true;
  });
}

}  // namespace

void register_passes(PassBuilder& builder, const Job& job) {
  register_stages<Function>(builder, meaning_stages(), job);
  for (const auto stages : {nvptx::meaning_stages(), gpu::work_item_stages(), gpu::thread_stages(),
                            nvptx::instruction_stages(), ArrayRef(function_passes)}) {
    register_stages<Function>(builder, stages, job);
  }
  register_stages<Module>(builder, ArrayRef(module_passes), job);
}

}  // namespace weft
