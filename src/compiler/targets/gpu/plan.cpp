// Lists plans from a few rules of thumb. The library times them, so a bad guess costs only the time
// to compile it, while a good one that comes late may never be tried.
#include "compiler/targets/gpu/plan.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <algorithm>
#include <bit>

#include "compiler/targets/gpu/occupancy.hpp"
#include "compiler/targets/gpu/survey.hpp"
#include "contract/gpu_launch.hpp"
#include "support/arithmetic.hpp"

namespace weft::gpu {
namespace {

using Size = std::array<std::uint32_t, 3>;

/// Of the ways to deal out work-items, so many are timed. Each costs a compile, and a bad one a few
/// slow launches.
constexpr std::size_t max_mappings = 7;

/// The plain plan comes early, so that a kernel which gains nothing from the others soon has its
/// specialised code.
constexpr std::ptrdiff_t mappings_before_plain = 2;

/// The assembler needs about this many registers besides the values that are live, for addresses
/// and for loads in flight. From the benchmarks attention and gemm_blocked.
constexpr std::uint32_t spare_registers = 16;

/// Up to this many registers, a multiprocessor can hold all the threads that it has room for.
constexpr std::uint32_t free_registers = 32;

/// With more than this, a few registers may cost a multiprocessor a good part of its blocks.
constexpr std::uint32_t heavy_registers = 64;

/// In less code than this, without a loop, the assembler has little to reorder.
constexpr std::uint64_t long_kernel_instructions = 200;

/// Instructions in a thread's code. Beyond this, compiling is slow and registers run out.
constexpr std::uint64_t instruction_budget = 6000;

/// Fewer threads than this leave much of a large card idle.
constexpr std::uint64_t min_threads = 16384;

constexpr std::uint32_t widest_access_bytes = 16;

std::uint32_t volume(const Size& size) { return size[0] * size[1] * size[2]; }

/// Collects the plans that are legal and affordable.
class PlanList {
 public:
  PlanList(const Survey& survey, const Job& job, const Hardware& hardware)
      : survey_(survey), facts_(job.variant.facts), hardware_(hardware) {}

  void add(Plan plan) {
    plan.adds_on_multiplier = survey_.mixes_bits;
    std::vector<Plan>& list = is_promising(plan) ? plans_ : reserve_;
    if (!llvm::is_contained(list, plan) && is_affordable(plan)) list.push_back(plan);
  }

  void add_flat(Size threads, const Size& items = {1, 1, 1}, bool adjacent = true) {
    // A narrow range would leave most of a wide block idle, so the block grows upwards instead.
    const Size span{threads[0] * items[0], threads[1] * items[1], 1};
    for (std::uint32_t width = span[0]; overhangs(width, 0) && threads[0] > 1; width /= 2) {
      threads[0] /= 2;
      threads[1] *= 2;
    }
    if (overhangs(threads[1] * items[1], 1)) return;
    add({.flat = true, .threads = threads, .items = items, .adjacent = adjacent});
  }

  /// Gives each thread several work-items of its group.
  void add_within_group(const Size& items, bool adjacent) {
    const Size& group = facts_.local_size;
    if (group[0] % items[0] || group[1] % items[1]) return;
    const Size threads{group[0] / items[0], group[1] / items[1], group[2]};
    if (volume(threads) % warp_size == 0) {
      add({.threads = threads, .items = items, .adjacent = adjacent});
    }
  }

  void add_across_groups(std::uint32_t groups) {
    if (survey_.has_local_arguments && !facts_.small_local) return;
    const std::uint64_t bytes =
        survey_.static_local_bytes + (survey_.has_local_arguments ? small_local_bytes : 0);
    if (bytes * groups > most_declared_local_bytes) return;
    if (overhangs(groups * facts_.local_size[0], 0)) return;
    add({.threads = facts_.local_size, .groups = groups});
  }

  Plans finish(const Plan& plain) && {
    llvm::erase(plans_, plain);
    llvm::erase(reserve_, plain);
    while (plans_.size() >= max_mappings) {
      reserve_.insert(reserve_.begin(), plans_.back());
      plans_.pop_back();
    }
    std::vector<Plan> early{plain};
    if (survey_.has_tile_loads) {
      if (!plans_.empty()) early.push_back(loading_ahead(plans_.front()));
      early.push_back(loading_ahead(is_heavy(plain) ? tightly_bounded(plain) : plain));
    }
    plans_.insert(plans_.begin() + std::min(std::ssize(plans_), mappings_before_plain),
                  early.begin(), early.end());
    if (survey_.mixes_bits) {
      Plan first = plans_.front();
      first.adds_on_multiplier = false;
      plans_.insert(plans_.begin() + 1, first);
    }
    if (survey_.has_tile_copies && hardware_.copies_asynchronously) {
      Plan copying = plain;
      copying.copies_asynchronously = true;
      (is_heavy(plain) ? plans_ : reserve_).push_back(copying);
    }
    llvm::append_range(plans_, with_other_registers(plain));
    const auto worth_timing = static_cast<std::uint32_t>(plans_.size());
    llvm::append_range(plans_, reserve_);
    return {std::move(plans_), worth_timing};
  }

 private:
  static Plan loading_ahead(Plan plan) {
    plan.loads_ahead = true;
    return plan;
  }

  std::uint32_t registers_for(const Plan& plan) const {
    return estimate_registers(survey_, plan) + spare_registers;
  }

  bool is_heavy(const Plan& plan) const { return registers_for(plan) > heavy_registers; }

  Plan tightly_bounded(Plan plan) const {
    plan.resident_blocks =
        resident_blocks(hardware_, most_threads(plan, facts_), registers_for(plan));
    return plan;
  }

  /// The assembler cannot know whether a launch gains more from having many threads resident, or
  /// from each having many loads in flight.
  std::vector<Plan> with_other_registers(Plan plan) const {
    std::vector<Plan> plans;
    const bool is_short = !survey_.has_loops && survey_.instructions < long_kernel_instructions;
    if (is_short || survey_.waits) return plans;
    const Plan tight = tightly_bounded(plan);
    if (registers_for(plan) > free_registers && tight.resident_blocks > 1) plans.push_back(tight);
    plan.resident_blocks = 1;
    plans.push_back(plan);
    return plans;
  }

  /// Whether at least half of a block's `span` would lie outside the range.
  bool overhangs(std::uint64_t span, unsigned dimension) const {
    const std::uint64_t size = facts_.global_size[dimension];
    return size != 0 && span >= 2 * size;
  }

  bool is_affordable(const Plan& plan) const {
    const std::uint64_t count = plan.items_per_thread();
    if (count == 1) return true;
    if (plan.groups == 1 ? !survey_.can_jam_within_group : !survey_.among_groups) {
      return false;
    }
    return !survey_.has_private_arrays && count * survey_.instructions <= instruction_budget &&
           registers_for(plan) <= hardware_.most_registers;
  }

  bool is_promising(const Plan& plan) const {
    // A long kernel loses more by the scattered accesses of work-items that run one by one than it
    // gains by fewer threads.
    const bool runs_apart = plan.flat && survey_.instructions >= long_kernel_instructions &&
                            ((plan.items[0] > 1 && survey_.parts_ways[0]) ||
                             (plan.items[1] > 1 && survey_.parts_ways[1]));
    const bool spills = plan.flat && plan.block_size() > max_flat_block_threads &&
                        resident_blocks(hardware_, plan.block_size(), registers_for(plan)) < 2;
    return fills_card(plan) && !runs_apart && !spills;
  }

  bool fills_card(const Plan& plan) const {
    const auto& [width, height, depth] = facts_.global_size;
    const std::uint64_t work_items = width * height * depth;
    return work_items == 0 || plan.items_per_thread() == 1 ||
           work_items / plan.items_per_thread() >= min_threads;
  }

  const Survey& survey_;
  const LaunchFacts& facts_;
  const Hardware& hardware_;
  std::vector<Plan> plans_;
  std::vector<Plan> reserve_;  ///< Those that are legal, but not worth timing.
};

/// How many neighbours fill the widest access. More than eight make the code long for no gain.
std::uint32_t neighbours(const Survey& survey) {
  return std::clamp(std::bit_floor(widest_access_bytes / survey.narrowest_access_bytes), 2U, 8U);
}

// Each list has its likeliest plan first. add_flat takes a block's threads, and then a thread's
// work-items.

void add_linear_plans(PlanList& list, const Survey& survey) {
  if (!survey.has_loops) {
    // Short threads are bound by the rate at which blocks start, and by the bytes in flight.
    list.add_flat({256, 1, 1}, {neighbours(survey), 1, 1});
    list.add_flat({256, 1, 1}, {4, 1, 1}, false);
  } else if (survey.shares_loads[0]) {
    list.add_flat({128, 1, 1}, {2, 1, 1}, false);
    list.add_flat({128, 1, 1}, {4, 1, 1}, false);
  }
  list.add_flat({128, 1, 1});
  list.add_flat({512, 1, 1});
  list.add_flat({128, 1, 1}, {2, 1, 1}, false);
  list.add_flat({64, 1, 1});
}

void add_planar_plans(PlanList& list, const Survey& survey) {
  if (!survey.has_loops) {
    list.add_flat({32, 4, 1}, {neighbours(survey), 2, 1});
    list.add_flat({64, 4, 1}, {1, 4, 1});
    list.add_flat({32, 8, 1}, {4, 1, 1});
    list.add_flat({32, 8, 1}, {1, 2, 1});
  } else if (survey.shares_loads[0] || survey.shares_loads[1]) {
    // A tile of results in registers uses each loaded value several times.
    list.add_flat({16, 8, 1}, {4, 8, 1});
    list.add_flat({16, 16, 1}, {4, 4, 1});
    list.add_flat({32, 4, 1}, {1, 8, 1});
    list.add_flat({16, 16, 1}, {2, 2, 1});
  }
  // The lanes of a square warp are closer together than those of a row, and so diverge less.
  list.add_flat({8, 16, 1});
  list.add_flat({8, 8, 1});
  list.add_flat({32, 4, 1});
}

void add_group_plans(PlanList& list, const Survey& survey, const Size& group) {
  if (group[1] > 1 && (survey.shares_loads[0] || survey.shares_loads[1])) {
    list.add_within_group({2, 4, 1}, true);
    list.add_within_group({1, 4, 1}, true);
  }
  // One barrier then serves several groups, and so does all that follows from the local id alone.
  list.add_across_groups(4);
  list.add_across_groups(8);
  list.add_within_group(group[1] > 1 ? Size{1, 4, 1} : Size{4, 1, 1}, false);
  list.add_across_groups(2);
  list.add_within_group(group[1] > 1 ? Size{1, 2, 1} : Size{2, 1, 1}, false);
}

bool has_known_groups(const LaunchFacts& facts) {
  return facts.local_size[0] != 0 && facts.uniform_groups;
}

/// Local and group ids can be worked out from the global id, if that is all that a kernel wants.
bool can_ignore_groups(const Survey& survey, const Job& job) {
  if (survey.needs_own_thread) return false;
  return !job.signature.usage.groups || (has_known_groups(job.variant.facts) && !survey.cooperates);
}

/// A small group that has a multiprocessor to itself. In more warps, its work-items also collide
/// less in the banks of local memory.
bool leaves_schedulers_idle(const Survey& survey, const LaunchFacts& facts,
                            const Hardware& hardware) {
  const std::uint32_t size = volume(facts.local_size);
  return 2 * survey.static_local_bytes > hardware.multiprocessor_local_bytes &&
         has_known_groups(facts) && size == facts.local_size[0] && size >= hardware.schedulers &&
         2 * size <= hardware.schedulers * warp_size && !survey.uses_lanes &&
         !survey.needs_own_thread;
}

Plan plain_mapping(const Survey& survey, const Job& job, const Hardware& hardware) {
  const LaunchFacts& facts = job.variant.facts;
  const bool wastes_lanes = volume(facts.local_size) < warp_size;
  if (can_ignore_groups(survey, job) && (!job.signature.usage.groups || wastes_lanes)) {
    return {.flat = true};
  }
  if (leaves_schedulers_idle(survey, facts, hardware)) {
    const std::uint32_t lanes = divide_up(facts.local_size[0], hardware.schedulers);
    return {.threads = {hardware.schedulers * warp_size, 1, 1}, .busy_lanes = lanes};
  }
  return {.threads = has_known_groups(facts) ? facts.local_size : Size{}};
}

}  // namespace

Plan plain_plan(const Survey& survey, const Job& job, const Hardware& hardware) {
  Plan plan = plain_mapping(survey, job, hardware);
  plan.adds_on_multiplier = survey.mixes_bits;
  return plan;
}

Plans list_plans(const Survey& survey, const Job& job, const Hardware& hardware) {
  const LaunchFacts& facts = job.variant.facts;
  PlanList list(survey, job, hardware);
  if (can_ignore_groups(survey, job)) {
    if (facts.global_size[1] == 1) {
      add_linear_plans(list, survey);
    } else {
      add_planar_plans(list, survey);
    }
  } else if (has_known_groups(facts) && !survey.needs_own_thread) {
    add_group_plans(list, survey, facts.local_size);
  }
  return std::move(list).finish(plain_plan(survey, job, hardware));
}

std::uint32_t most_threads(const Plan& plan, const LaunchFacts& facts) {
  if (plan.block_size() != 0) return plan.block_size();
  if (plan.flat) return max_flat_block_threads;
  return facts.local_size[0] != 0 ? volume(facts.local_size) : max_gpu_group_size;
}

std::array<std::uint32_t, 3> block_span(const Plan& plan) {
  if (!plan.flat || plan.block_size() == 0) return {plan.groups, 1, 1};
  return {plan.threads[0] * plan.items[0], plan.threads[1] * plan.items[1],
          plan.threads[2] * plan.items[2]};
}

std::string describe(const Plan& plan) {
  std::string text = plan.flat ? "blocks tile the range without regard to groups"
                               : llvm::formatv("a block runs {0} {1}", plan.groups,
                                               plan.groups == 1 ? "group" : "groups")
                                     .str();
  if (const auto& [x, y, z] = plan.threads; x != 0) {
    text += llvm::formatv(", with {0}x{1}x{2} threads", x, y, z);
  }
  if (const auto& [x, y, z] = plan.items; x * y * z > 1) {
    text += llvm::formatv("; a thread runs {0}x{1} {2} work-items", x, y,
                          plan.adjacent ? "neighbouring" : "interleaved");
  }
  if (plan.loads_ahead) text += "; each tile is loaded a turn ahead";
  if (plan.busy_lanes != 0) text += llvm::formatv("; a warp runs {0} work-items", plan.busy_lanes);
  if (plan.copies_asynchronously) text += "; tiles are copied asynchronously";
  if (plan.adds_on_multiplier) text += "; the multiplier makes the sums";
  if (plan.resident_blocks == 1) text += "; a thread has all the registers that it can use";
  if (plan.resident_blocks > 1) {
    text += llvm::formatv("; registers leave room for {0} blocks", plan.resident_blocks);
  }
  return text;
}

}  // namespace weft::gpu
