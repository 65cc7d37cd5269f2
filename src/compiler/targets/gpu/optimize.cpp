#include "compiler/targets/gpu/optimize.hpp"

#include <llvm/Transforms/Scalar/IndVarSimplify.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>

#include "compiler/lower/retry_loops.hpp"
#include "compiler/targets/gpu/block_moves.hpp"
#include "compiler/targets/gpu/fences.hpp"
#include "compiler/targets/gpu/narrow_counters.hpp"
#include "compiler/targets/gpu/private_stacks.hpp"
#include "compiler/targets/gpu/share_addresses.hpp"
#include "compiler/targets/gpu/unrolling.hpp"

namespace weft::gpu {
namespace {

using namespace llvm;

// No pipeline here reassociates floats, threads jumps or unswitches loops. The last two turn
// nested branches into tangles, in which a warp's lanes come together later.
constexpr StringLiteral first_clean_up =
    "zero-stray-reads,sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,"
    "loop-mssa(loop-rotate,licm),simplifycfg<hoist-common-insts>,instcombine<no-verify-fixpoint>";

// A loop's copies become one block first. InstCombine would sink loads from one to the next in
// reverse order, far from their users, and the assembler then needs a register for each.
constexpr StringLiteral full_unrolling =
    "loop(loop-deletion,loop-unroll-full),zero-stray-reads,sroa,"
    "early-cse<memssa>,correlated-propagation,simplifycfg,"
    "instcombine<no-verify-fixpoint>,simplifycfg";

// Simplifying a thread's conditions would make switches of the tests whether its work-items agree.
constexpr StringLiteral thread_clean_up =
    "zero-stray-reads,sroa,infer-address-spaces,early-cse<memssa>,sccp,instcombine<no-verify-"
    "fixpoint>,"
    "simplifycfg<no-simplify-cond-branch>,correlated-propagation,zero-stray-reads,gvn,"
    "loop-mssa(licm),"
    "loop(loop-deletion)";

constexpr StringLiteral partial_unrolling =
    "loop-unroll<O3>,zero-stray-reads,sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,"
    "simplifycfg<no-simplify-cond-branch>";

constexpr StringLiteral last_clean_up =
    "early-cse<memssa>,loop-mssa(licm),dse,adce,infer-alignment";

/// An inner loop's length may become constant only once the outer one is unrolled, and the reverse.
constexpr unsigned max_unroll_rounds = 4;

/// Wider counters would save conversions on a CPU. Here they double the work.
void simplify_counters(Function& kernel, PassRunner& passes) {
  FunctionPassManager pipeline;
  pipeline.addPass(createFunctionToLoopPassAdaptor(IndVarSimplifyPass(/*WidenIndVars=*/false)));
  passes.run(kernel, pipeline);
}

void unroll_over_private_arrays(FunctionState& in) {
  for (unsigned round = 0; round < max_unroll_rounds; ++round) {
    simplify_counters(in.code, in.passes);
    drop_excessive_pragmas(in.code, in.passes.analyses());
    const bool is_requested = request_unrolling(in.code, in.passes.analyses());
    if (round != 0 && !is_requested) break;
    in.passes.run(in.code, full_unrolling);
    if (none_of(in.code.getEntryBlock(), IsaPred<AllocaInst>)) return;
  }
  // An index such as `i / 6` becomes a constant only in the last clean-up.
  in.passes.run(in.code, "zero-stray-reads,sroa");
}

void unroll_short_loops(FunctionState& in) {
  simplify_counters(in.code, in.passes);
  drop_excessive_pragmas(in.code, in.passes.analyses());
  request_partial_unrolling(in.code, in.passes.analyses());
  in.passes.run(in.code, partial_unrolling);
}

constexpr FunctionStage for_work_item[] = {
    {"narrow-counters", [](FunctionState& in) { narrow_counters(in.code); }},
    {"clean-work-item", [](FunctionState& in) { in.passes.run(in.code, first_clean_up); }},
    {"unroll-private", unroll_over_private_arrays},
    {"unread-fills",
     [](FunctionState& in) {
       drop_unread_fills(in.code, in.passes.analyses().getResult<DominatorTreeAnalysis>(in.code));
     }},
    {"retried-sums",
     [](FunctionState& in) {
       for (AtomicRMWInst* sum : replace_retried_sums(in.code)) fence_around(*sum);
     }},
};

constexpr FunctionStage for_thread[] = {
    {"clean-thread", [](FunctionState& in) { in.passes.run(in.code, thread_clean_up); }},
    {"unroll-short", unroll_short_loops},
    {"lift-constants",
     [](FunctionState& in) {
       lift_constants_out_of_shifts(in.code);
       in.passes.run(in.code, "early-cse");
     }},
    {"share-addresses",
     [](FunctionState& in) { share_addresses(in.code, in.job, in.passes.analyses()); }},
    {"clean-addresses", [](FunctionState& in) { in.passes.run(in.code, last_clean_up); }},
    {"block-moves", [](FunctionState& in) { widen_block_moves(in.code); }},
};

}  // namespace

ArrayRef<FunctionStage> work_item_stages() { return for_work_item; }
ArrayRef<FunctionStage> thread_stages() { return for_thread; }

}  // namespace weft::gpu
