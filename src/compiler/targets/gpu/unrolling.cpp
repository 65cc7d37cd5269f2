#include "compiler/targets/gpu/unrolling.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/analysis/private_loops.hpp"

namespace weft::gpu {
namespace {

using namespace llvm;

/// Registers are plentiful and private memory is slow, so a loop that indexes a private array is
/// unrolled up to this many instructions. From the 80-word schedule of SHA-1.
constexpr std::uint64_t private_loop_budget = 16000;

/// Any other loop of known length is unrolled up to this many instructions, and rounds. From the
/// benchmarks matmul_naive and nbody.
constexpr std::uint64_t short_loop_budget = 800;
constexpr unsigned max_rounds = 8;

/// Fewer rounds are worth it only if their loads can be in flight together. Otherwise warps that
/// are in different loops just crowd one another out of the instruction cache. From bcrypt.
constexpr unsigned few_rounds = 4;

/// A larger array would not fit in a thread's 255 registers.
constexpr std::uint64_t largest_promoted_array = 1024;

/// The instructions that a source's pragmas may make of one nest of loops.
constexpr std::uint64_t pragma_budget = 100'000;

/// At most, the instructions that are left of `loop` once it and its inner loops are unrolled. An
/// inner loop whose length follows an outer counter counts at its longest.
std::uint64_t unrolled_size(const Loop& loop, ScalarEvolution& evolution) {
  std::uint64_t size = size_of(loop);
  for (const Loop* inner : loop) size += unrolled_size(*inner, evolution) - size_of(*inner);
  const std::uint64_t trips = evolution.getSmallConstantMaxTripCount(&loop);
  return trips == 0 || trips > largest_promoted_array ? size : size * trips;
}

/// The copies of its body that the source asks for.
std::uint64_t requested_copies(const Loop& loop, ScalarEvolution& evolution) {
  if (hasUnrollTransformation(&loop) != TM_ForcedByUser) return 1;
  const std::uint64_t trips = evolution.getSmallConstantTripCount(&loop);
  if (const std::optional<int> count =
          getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count")) {
    const std::uint64_t copies = static_cast<unsigned>(*count);
    return trips != 0 ? std::min(copies, trips) : copies;
  }
  return std::max<std::uint64_t>(trips, 1);
}

/// Returns the size of `loop` once the pragmas that are left have been obeyed.
std::uint64_t limit_nest(Loop& loop, ScalarEvolution& evolution) {
  std::uint64_t size = size_of(loop);
  for (Loop* inner : loop) size += limit_nest(*inner, evolution) - size_of(*inner);
  const std::uint64_t copies = requested_copies(loop, evolution);
  if (copies == 1 || size * copies <= pragma_budget) return size * copies;
  loop.setLoopID(nullptr);
  return size;
}

/// The most turns of a loop that deals a fixed amount of work to a group, as that of
/// `for (i = id; i < 512; i += 64)` does. Zero for any other loop.
unsigned turns_of_shared_work(const Loop& loop, ScalarEvolution& evolution) {
  const SCEV* repeats = evolution.getBackedgeTakenCount(&loop);
  if (isa<SCEVCouldNotCompute, SCEVConstant>(repeats)) return 0;
  const ConstantRange range = evolution.getUnsignedRange(repeats);
  return range.isSizeLargerThan(2) ? 0 : evolution.getSmallConstantMaxTripCount(&loop);
}

/// Whether some load's address follows from the turn alone, and not from what earlier turns found.
bool loads_by_counter(const Loop& loop, ScalarEvolution& evolution) {
  const auto is_such = [&](Instruction& instruction) {
    auto* load = dyn_cast<LoadInst>(&instruction);
    const SCEV* address = load ? evolution.getSCEV(load->getPointerOperand()) : nullptr;
    return address && evolution.hasComputableLoopEvolution(address, &loop);
  };
  return any_of(loop.blocks(), [&](BasicBlock* block) { return any_of(*block, is_such); });
}

}  // namespace

void drop_excessive_pragmas(Function& kernel, FunctionAnalysisManager& analyses) {
  auto& evolution = analyses.getResult<ScalarEvolutionAnalysis>(kernel);
  for (Loop* loop : analyses.getResult<LoopAnalysis>(kernel)) {
    limit_nest(*loop, evolution);
  }
}

bool request_unrolling(Function& kernel, FunctionAnalysisManager& analyses) {
  auto& evolution = analyses.getResult<ScalarEvolutionAnalysis>(kernel);
  bool is_requested = false;
  const LoopInfo& loops = analyses.getResult<LoopAnalysis>(kernel);
  for (Loop* loop : loops.getLoopsInPreorder()) {
    if (indexes_private_array(*loop, loops, evolution, largest_promoted_array) &&
        hasUnrollTransformation(loop) == TM_Unspecified &&
        evolution.getSmallConstantTripCount(loop) != 0 &&
        unrolled_size(*loop, evolution) <= private_loop_budget) {
      addStringMetadataToLoop(loop, "llvm.loop.unroll.full", 1);
      is_requested = true;
    } else if (const unsigned turns = turns_of_shared_work(*loop, evolution);
               turns > 1 && turns * size_of(*loop) <= short_loop_budget && loop->isInnermost() &&
               hasUnrollTransformation(loop) == TM_Unspecified) {
      addStringMetadataToLoop(loop, "llvm.loop.unroll.count", turns);
      is_requested = true;
    }
  }
  return is_requested;
}

void request_partial_unrolling(Function& kernel, FunctionAnalysisManager& analyses) {
  auto& evolution = analyses.getResult<ScalarEvolutionAnalysis>(kernel);
  for (Loop* loop : analyses.getResult<LoopAnalysis>(kernel).getLoopsInPreorder()) {
    const unsigned trips = evolution.getSmallConstantTripCount(loop);
    if (!loop->isInnermost() || trips == 0 || hasUnrollTransformation(loop) != TM_Unspecified) {
      continue;
    }
    const std::uint64_t size = size_of(*loop);
    if (size * trips <= short_loop_budget) {
      addStringMetadataToLoop(loop, "llvm.loop.unroll.full", 1);
    } else if (const unsigned rounds =
                   std::min<std::uint64_t>(bit_floor(short_loop_budget / size), max_rounds);
               rounds >= few_rounds || (rounds > 1 && loads_by_counter(*loop, evolution))) {
      addStringMetadataToLoop(loop, "llvm.loop.unroll.count", rounds);
    }
  }
}

}  // namespace weft::gpu
