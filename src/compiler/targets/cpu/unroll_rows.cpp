#include "compiler/targets/cpu/unroll_rows.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include "compiler/analysis/likely_stride.hpp"

namespace weft::cpu {
namespace {

using namespace llvm;

/// What one load of a lane should fetch, and the most that the loop may grow for it. Set by
/// matvec_rows and crc32.
constexpr std::uint64_t bytes_per_visit = 16;
constexpr std::uint64_t max_turns = 8;
constexpr std::uint64_t max_unrolled_size = 400;

/// The turns that should be taken at once.
unsigned turns_for(Loop& loop, const Shapes& shapes, LikelyStrides& strides,
                   ScalarEvolution& evolution) {
  BasicBlock* block = loop.getHeader();
  if (loop.getNumBlocks() != 1 || shapes.divergence().is_divergent_branch(block)) return 1;
  // It is only a guess, so whatever it assumes about wrapping need not be checked.
  PredicatedScalarEvolution optimistic(evolution, loop);
  std::uint64_t turns = 1;
  for (Instruction& access : *block) {
    Value* pointer = getLoadStorePointerOperand(&access);
    if (!pointer || isa<AllocaInst>(getUnderlyingObject(pointer))) continue;
    const auto stride = strides.of(pointer);
    if (stride && std::abs(*stride) <= static_cast<std::int64_t>(bytes_per_visit)) continue;
    const SCEVAddRecExpr* walk = optimistic.getAsAddRec(pointer);
    const auto* step = walk && walk->getLoop() == &loop
                           ? dyn_cast<SCEVConstant>(walk->getStepRecurrence(evolution))
                           : nullptr;
    const std::uint64_t size = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
    if (step && step->getAPInt().abs() == size) {
      turns = std::max(turns, std::min(bytes_per_visit / size, max_turns));
    }
  }
  return block->size() * turns <= max_unrolled_size ? turns : 1;
}

}  // namespace

bool unroll_row_walks(Function& body, const Axes& axes, unsigned width, PassRunner& passes) {
  passes.run(body, "loop-simplify,lcssa");
  FunctionAnalysisManager& analyses = passes.analyses();
  LoopInfo& loops = analyses.getResult<LoopAnalysis>(body);
  if (loops.empty()) return false;
  ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(body);
  const Shapes shapes(body, gang_seeds(body, axes, width, 1), Scope::gang);
  LikelyStrides strides(shapes);
  SmallVector<std::pair<Loop*, unsigned>> chosen;
  for (Loop* loop : loops.getLoopsInPreorder()) {
    if (const unsigned turns = turns_for(*loop, shapes, strides, evolution); turns > 1) {
      chosen.emplace_back(loop, turns);
    }
  }

  for (const auto [loop, turns] : chosen) {
    const bool is_convergent = any_of(*loop->getHeader(), [](const Instruction& instruction) {
      return isa<CallInst>(instruction) && cast<CallInst>(instruction).isConvergent();
    });
    if (is_convergent) continue;
    const UnrollLoopOptions options{
        .Count = turns,
        .Runtime = evolution.getSmallConstantTripMultiple(loop) % turns != 0,
        .AllowExpensiveTripCount = true};
    UnrollLoop(loop, options, &loops, &evolution, &analyses.getResult<DominatorTreeAnalysis>(body),
               &analyses.getResult<AssumptionAnalysis>(body),
               &analyses.getResult<TargetIRAnalysis>(body), nullptr, true);
  }
  analyses.clear();
  return !chosen.empty();
}

}  // namespace weft::cpu
