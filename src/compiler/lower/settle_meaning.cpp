#include "compiler/lower/settle_meaning.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

#include "compiler/ir/stray_reads.hpp"
#include "compiler/lower/combine_math.hpp"
#include "compiler/lower/component_accesses.hpp"
#include "compiler/lower/define_operations.hpp"
#include "compiler/lower/drop_promises.hpp"
#include "compiler/lower/fix_contraction.hpp"
#include "compiler/lower/guard_division.hpp"
#include "compiler/lower/half_overflow.hpp"
#include "compiler/lower/target_queries.hpp"
#include "compiler/lower/volatile_variables.hpp"
#include "compiler/lower/zero_undefined.hpp"
#include "compiler/sanitize/markers.hpp"
#include "compiler/sanitize/unset_variables.hpp"

namespace weft {
namespace {

using namespace llvm;

constexpr FunctionStage stages[] = {
    {"drop-promises", [](FunctionState& in) { drop_promises(in.code); }},
    {"target-queries", [](FunctionState& in) { replace_target_queries(in.code, in.job); }},
    {"define-operations",
     [](FunctionState& in) { define_operations(in.code); },
     {},
     {without_partial_operations}},
    {"hide-halves", [](FunctionState& in) { hide_conversions_to_half(in.code); }},
    {"component-stores", [](FunctionState& in) { narrow_component_stores(in.code); }},
    {"component-loads",
     [](FunctionState& in) {
       if (in.job.variant.checked) narrow_component_loads(in.code);
     }},
    {"zero-variables", [](FunctionState& in) { zero_variables(in.code); }},
    {"volatile-variables", [](FunctionState& in) { forward_volatile_integers(in.code); }},
    {"mark-unset-variables",
     [](FunctionState& in) {
       if (in.job.variant.checked) mark_unset_variables(in.code);
     }},
    // The stages above need the source's own variables, and those below its values.
    {"promote-variables",
     [](FunctionState& in) {
       if (!keeps_variables(in.code, in.job)) promote_variables(in.code, in.passes);
     }},
    {"zero-undefined-operands", [](FunctionState& in) { zero_undefined_operands(in.code); }},
    {"freeze-table-reads", [](FunctionState& in) { freeze_table_reads(in.code); }},
    {"guard-division", [](FunctionState& in) { guard_division(in.code); }},
    {"combine-math", [](FunctionState& in) { combine_math(in.code, in.job.target); }},
    {"fix-contraction",
     [](FunctionState& in) { fix_contraction(in.code, in.job.target); },
     {},
     {contracted}},
};

}  // namespace

ArrayRef<FunctionStage> meaning_stages() { return stages; }

Error settle_meaning(Function& function, const Job& job, PassRunner& passes) {
  constexpr StringLiteral is_settled = "weft.settled";
  if (function.hasFnAttribute(is_settled)) return Error::success();
  function.addFnAttr(is_settled);
  return run_stages(stages, {function, job, passes});
}

bool keeps_variables(const Function& function, const Job& job) {
  const DISubprogram* source = function.getSubprogram();
  return source && source->getUnit()->getEmissionKind() == DICompileUnit::FullDebug &&
         job.variant.tier == Tier::scalar && job.target.kind == DeviceKind::cpu &&
         !job.signature.usage.sub_groups && !job.variant.checked;
}

void promote_variables(Function& function, PassRunner& passes) {
  if (none_of(function.getEntryBlock(), IsaPred<AllocaInst>)) return;
  // The checker reports a stray read before it makes it zero.
  if (!is_marked_for_checks(function)) zero_stray_reads(function);
  passes.run(function, "sroa<preserve-cfg>");
}

}  // namespace weft
