#include "compiler/targets/gpu/compilation.hpp"

#include "compiler/ir/subroutines.hpp"
#include "compiler/lower/flat_signatures.hpp"
#include "compiler/targets/gpu/load_ahead.hpp"
#include "compiler/targets/gpu/local_memory.hpp"
#include "compiler/targets/gpu/optimize.hpp"
#include "compiler/targets/gpu/prepare_to_jam.hpp"
#include "compiler/targets/gpu/survey.hpp"
#include "compiler/targets/gpu/work_items.hpp"

namespace weft::gpu {

using namespace llvm;

Error Compilation::run_everywhere(ArrayRef<FunctionStage> stages) {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    if (Error error = run_stages(stages, {function, job, passes})) return error;
  }
  return Error::success();
}

Error simplify(Compilation& compilation) {
  const auto run = [&](ArrayRef<FunctionStage> stages, Function& function) {
    return run_stages(stages, {function, compilation.job, compilation.passes});
  };
  for (Function* subroutine : subroutines_of(compilation.module)) {
    if (Error error = run(work_item_stages(), *subroutine)) return error;
    if (Error error = run(thread_stages(), flatten_signature(*subroutine))) return error;
  }
  return run(work_item_stages(), *compilation.kernel);
}

void choose_plan(Compilation& compilation) {
  const Job& job = compilation.job;
  Function& kernel = *compilation.kernel;
  Plan& plan = compilation.plan;
  KernelCode& result = compilation.result;
  if (job.variant.tier == Tier::tuned) {
    prepare_to_jam(kernel, compilation.passes);
    const Plans plans = list_plans(survey_for_tuning(kernel), job, compilation.hardware);
    plan = plans.legal[job.variant.plan % plans.legal.size()];
    result.plan_count = plans.worth_timing;
  } else {
    plan = plain_plan(survey_kernel(kernel), job, compilation.hardware);
  }
  result.flat = plan.flat;
  result.block_threads = plan.threads;
  result.block_span = block_span(plan);
}

Error map(Compilation& compilation) {
  if (map_work_items(*compilation.kernel, compilation.plan, compilation.job.variant.facts,
                     compilation.hardware)) {
    return Error::success();
  }
  return createStringError("the kernel's work-items cannot share a thread");
}

Error load_ahead(Compilation& compilation) {
  if (!compilation.plan.loads_ahead) return Error::success();
  // The first of these stages clears away what jamming has left.
  const FunctionState state{*compilation.kernel, compilation.job, compilation.passes};
  if (Error error = run_stages(thread_stages().take_front(), state)) return error;
  load_tiles_ahead(*compilation.kernel);
  return Error::success();
}

Error optimize(Compilation& compilation) {
  const FunctionState state{*compilation.kernel, compilation.job, compilation.passes};
  if (Error error = run_stages(thread_stages(), state)) return error;
  compilation.passes.run(compilation.module, "globaldce");
  compilation.result.static_local_bytes = static_local_bytes(compilation.module);
  return Error::success();
}

}  // namespace weft::gpu
