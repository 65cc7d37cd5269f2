#include "compiler/lower/lower_kernel.hpp"

#include "compiler/analysis/lock_step.hpp"
#include "compiler/ir/debug_variables.hpp"
#include "compiler/ir/instructions.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/stray_reads.hpp"
#include "compiler/ir/subroutines.hpp"
#include "compiler/lower/address_spaces.hpp"
#include "compiler/lower/builtin_linker.hpp"
#include "compiler/lower/choose_subroutines.hpp"
#include "compiler/lower/describe_accesses.hpp"
#include "compiler/lower/drop_promises.hpp"
#include "compiler/lower/exclusive_pointers.hpp"
#include "compiler/lower/inline_calls.hpp"
#include "compiler/lower/isolate_kernel.hpp"
#include "compiler/lower/known_arguments.hpp"
#include "compiler/lower/lower_printf.hpp"
#include "compiler/lower/opaque_types.hpp"
#include "compiler/lower/pass_context.hpp"
#include "compiler/lower/pointer_distances.hpp"
#include "compiler/lower/program_variables.hpp"
#include "compiler/lower/range_facts.hpp"
#include "compiler/lower/remove_unreachable.hpp"
#include "compiler/lower/settle_meaning.hpp"
#include "compiler/lower/struct_arguments.hpp"
#include "compiler/lower/unfold_recursion.hpp"
#include "compiler/lower/verify_defined.hpp"
#include "compiler/lower/zero_undefined.hpp"
#include "compiler/sanitize/add_checks.hpp"
#include "compiler/sanitize/markers.hpp"
#include "contract/signature.hpp"

namespace weft {
namespace {

using namespace llvm;

/// The frames of one work-item's recursion. A card sets this aside for every thread that it can
/// hold.
constexpr std::uint64_t cpu_stack_bytes = 128 << 10;
constexpr std::uint64_t gpu_stack_bytes = 8 << 10;

struct Lowering {
  Module& program;
  const Job& job;
  PassRunner passes;
  Function* kernel = nullptr;
  bool is_debugged = false;  ///< Its variables stay in memory.

  SmallVector<Function*> functions() const {
    SmallVector<Function*> all = subroutines_of(program);
    all.push_back(kernel);
    return all;
  }
};

Error load(Lowering& in) {
  const StringRef name = in.job.signature.name;
  Function* kernel = name == variable_initializer_name ? define_variable_initializer(in.program)
                                                       : in.program.getFunction(name);
  if (!kernel || kernel->isDeclaration()) {
    return createStringError("the program has no kernel '" + name + "'");
  }
  if (Error error = isolate_kernel(*kernel)) return error;
  replace_opaque_types(in.program);
  zero_padding(in.program);
  in.kernel = in.program.getFunction(name);
  for (Function& function : in.program) {
    if (in.job.variant.checked && !function.isDeclaration()) mark_for_checks(function);
  }
  return Error::success();
}

/// A call at the very end of a function needs no frame, so such recursion may be of any depth.
Error remove_recursion(Lowering& in) {
  bool has_recursion = false;
  for (const CallGroup& group : call_groups(*in.kernel)) {
    if (!group.is_recursive) continue;
    has_recursion = true;
    for (Function* function : group.functions) {
      if (Error error = settle_meaning(*function, in.job, in.passes)) return error;
      close_switches(*function);
      in.passes.run(*function, "tailcallelim");
      zero_undefined_operands(*function);
      drop_promises(*function);
    }
  }
  if (!has_recursion) return Error::success();
  const bool is_cpu = in.job.target.kind == DeviceKind::cpu;
  for (const CallGroup& group : call_groups(*in.kernel)) {
    if (group.is_recursive) unfold_recursion(group, is_cpu ? cpu_stack_bytes : gpu_stack_bytes);
  }
  return Error::success();
}

void declare_primitives(Module& program) {
  for (Function& function : program) {
    if (function.isDeclaration()) function.setCallingConv(CallingConv::C);
  }
  annotate_primitives(program);
}

Error link_and_inline(Lowering& in) {
  Function& kernel = *in.kernel;
  const Job& job = in.job;
  Expected<SmallVector<Function*>> candidates = choose_subroutines(kernel, job);
  if (!candidates) return candidates.takeError();
  // The checker and debuggers follow only the kernel's own code.
  if (job.variant.checked || keeps_variables(kernel, job)) candidates->clear();

  if (Error error = settle_meaning(kernel, job, in.passes)) return error;
  const LaunchFacts facts = without_struct_members(job.variant.facts, job.signature, kernel);
  apply_known_arguments(kernel, facts);
  BuiltinLinker linker(in.program, job.target);
  const auto prepare = [&](Function& callee) -> Error {
    if (Error error = callee.isDeclaration() ? linker.define(callee) : Error::success()) {
      return error;
    }
    return settle_meaning(callee, job, in.passes);
  };
  if (Error error = inline_calls(kernel, *candidates, facts, prepare)) return error;
  declare_primitives(in.program);
  remove_unreachable(kernel);
  share_stacks(kernel);
  return Error::success();
}

/// Variables whose address was passed to a function can be promoted only once that is inlined.
void trace_pointers(Lowering& in) {
  in.is_debugged = keeps_variables(*in.kernel, in.job) && !counts_on_lock_step(*in.kernel);
  for (Function* function : in.functions()) {
    if (!in.is_debugged) promote_variables(*function, in.passes);
    freeze_table_reads(*function);
    infer_address_spaces(*function, in.passes);
  }
  detach_distant_pointers(in.functions());
}

void instrument(Lowering& in) {
  if (!in.job.variant.checked) return;
  add_checks(*in.kernel, in.job);
  promote_variables(*in.kernel, in.passes);
}

/// Ties the kernel to its launch: the arguments, the buffer of printf, the variables and the facts.
void bind(Lowering& in) {
  share_struct_arguments(*in.kernel);
  if (in.is_debugged) anchor_variables(*in.kernel);
  // printf tells its strings by their variables, which may then move into the block.
  lower_printf(in.functions());
  apply_known_arguments(*in.kernel, in.job.variant.facts);
  for (Function* function : in.functions()) {
    lower_program_variables(*function);
    apply_range_facts(*function, in.job);
  }
  remove_unused_globals(*in.kernel);
  pass_context(in.program);
}

void describe_memory(Lowering& in) {
  mark_exclusive_pointers(in.program);
  describe_accesses(*in.kernel, in.job);
}

constexpr Stage<Lowering> stages[] = {
    {"load", load},
    {"remove-recursion", remove_recursion},
    {"inline", link_and_inline, {}, {inlined, contracted, fully_defined}},
    {"trace-pointers", trace_pointers, {inlined}},
    {"instrument", instrument, {inlined}},
    {"bind", bind, {inlined}},
    {"describe-memory", describe_memory, {inlined}},
};

Error load_fused(Lowering& in) {
  in.kernel = in.program.getFunction(in.job.signature.name);
  return in.program.materializeAll();
}

void apply_facts(Lowering& in) {
  apply_known_arguments(*in.kernel, in.job.variant.facts);
  apply_range_facts(*in.kernel, in.job);
}

/// Each step of a fused kernel has been through all the stages, but with hardly any facts.
constexpr Stage<Lowering> stages_of_fused[] = {
    {"load", load_fused, {}, {inlined, contracted}},
    {"apply-facts", apply_facts, {inlined}},
    {"describe-memory", describe_memory, {inlined}},
};

}  // namespace

Expected<Function*> lower_kernel(Module& program, const Job& job) {
  Lowering lowering{program, job, PassRunner()};
  Error error = has_option(program, "weft.fused")
                    ? run_kernel_stages(stages_of_fused, lowering, program, job)
                    : run_kernel_stages(stages, lowering, program, job);
  if (error) return error;
  return lowering.kernel;
}

}  // namespace weft
