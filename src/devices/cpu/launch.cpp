#include "devices/cpu/launch.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <mutex>
#include <optional>

#include "contract/opencl.hpp"
#include "devices/cpu/atomics_gate.hpp"
#include "devices/cpu/float_mode.hpp"
#include "devices/cpu/grid.hpp"
#include "devices/cpu/pool.hpp"
#include "devices/cpu/shares.hpp"
#include "devices/cpu/workspace.hpp"
#include "support/error.hpp"

namespace weft::cpu {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// The least work that repays handing it to a spinning worker, whose cache may be cold.
constexpr Seconds worth_a_thread = 4us;
/// The least work that repays taking a chunk and entering the kernel.
constexpr Seconds worth_a_chunk = 2us;
/// A chunk this long has nothing to gain from being longer.
constexpr Seconds long_chunk = 250us;
/// The least work that does not notice a dozen more chunks on each thread.
constexpr Seconds worth_wariness = 500us;

/// Runs chunks of a launch on the calling thread.
class ChunkRunner {
 public:
  ChunkRunner(const Launch& launch, const Grid& grid) : launch_(launch), grid_(grid) {
    change_to(launch.kernel);
  }

  /// False if there is no memory for the kernel's private data.
  bool is_ready() const { return workspace_ != nullptr; }

  /// Keeps the code that it has, if there is no memory for this.
  void change_to(const NativeKernel& kernel) {
    if (&kernel == kernel_) {
      return;
    }
    const KernelCode& code = kernel.code();
    if (Workspace* workspace = Workspace::prepare(
            code.static_local_bytes + launch_.block.dynamic_local_bytes, code.scratch_bytes)) {
      workspace_ = workspace;
      kernel_ = &kernel;
    }
  }

  void run(Chunk chunk, bool is_solo = false) const {
    grid_.for_each_box(chunk, [&](Box box) {
      box.is_solo = is_solo;
      workspace_->call(kernel_->entry(), launch_.block, launch_.arguments, box);
    });
  }

 private:
  const Launch& launch_;
  const Grid& grid_;
  const NativeKernel* kernel_ = nullptr;
  Workspace* workspace_ = nullptr;
};

/// Null unless the code can take over the launch's boxes. Flat code counts work-items in them, and
/// other code counts groups.
const NativeKernel* as_relief(const Launch& launch, const LoadedKernel* offer) {
  const auto* kernel = static_cast<const NativeKernel*>(offer);
  return kernel && kernel->code().flat == launch.kernel.code().flat ? kernel : nullptr;
}

/// Programs build barriers between groups when there is a compute unit for each.
bool must_meet(const Launch& launch, Cores cores) {
  const KernelCode& code = launch.kernel.code();
  const std::uint64_t groups = volume(launch.block.num_groups);
  if (groups > cores.count) {
    return false;
  }
  // The work-items of one large group are better shared out as usual.
  const bool has_parties = groups > 1 || volume(launch.block.global_size) <= cores.count;
  return code.flat ? code.may_wait && has_parties : launch.kernel.has_atomics();
}

Grain choose_grain(const Launch& launch, Cores cores) {
  const KernelCode& code = launch.kernel.code();
  if (!code.flat) {
    return std::nullopt;
  }
  if (must_meet(launch, cores)) {
    // Work-items that have a compute unit each can meet however they are grouped.
    const bool are_few = volume(launch.block.global_size) <= cores.count;
    return are_few ? std::array<std::uint32_t, 3>{1, 1, 1} : launch.block.local_size;
  }
  // The atomic operations of a lone group mostly meet at a few addresses, which cores would fight
  // over. It is shared out only once tuning can compare that with one thread.
  const bool awaits_tuning = launch.relief && !launch.relief->standby();
  if (awaits_tuning && launch.kernel.has_atomics() && volume(launch.block.num_groups) == 1) {
    return launch.block.local_size;
  }
  std::array<std::uint32_t, 3> grain = code.grain;
  if (const auto* standby = as_relief(launch, launch.relief ? launch.relief->standby() : nullptr)) {
    std::ranges::transform(grain, standby->code().grain, grain.begin(), std::ranges::max);
  }
  return grain;
}

/// How a launch is spread over threads.
struct Spread {
  Muster muster;
  ChunkLimits chunks;
  /// Each thread starts with one unit and doubles its chunks, so that slow code is caught early.
  bool is_wary = false;
};

/// `time` is what the `units` should take on one thread.
std::uint32_t threads_worth_using(Seconds time, std::uint32_t most) {
  const double worth = time / worth_a_thread;
  // Whole powers of two keep noise in the timing from moving ranges between cores.
  return worth >= most ? most : std::bit_floor(std::max<std::uint32_t>(worth, 1));
}

ChunkLimits chunk_limits(const Launch& launch, std::uint32_t units, std::uint32_t threads,
                         std::optional<Seconds> time) {
  // Work may be uneven, so no chunk is more than a small part of a share.
  const std::uint32_t share = units / threads;
  const auto units_in = [&](Seconds span) -> std::uint32_t {
    return time ? std::min<double>(units * (span / *time), share) : 0;
  };
  const std::uint32_t smallest = std::max({units_in(worth_a_chunk), share / 1024, 1u});
  // A group that waits for the end of the chunk before its own should not wait long.
  const std::uint32_t largest = launch.kernel.has_atomics()
                                    ? share / 64
                                    : std::clamp(units_in(long_chunk), share / 32, share / 8);
  return {smallest, std::max(smallest, largest)};
}

Spread plan_spread(const Launch& launch, std::uint32_t units, Cores cores) {
  const std::uint32_t most = std::min(units, cores.count);
  if (must_meet(launch, cores)) {
    return {.muster = {.at_once = most, .must_meet = true}};
  }
  const std::uint64_t work_items = volume(launch.block.global_size);
  const std::optional<Seconds> time = launch.kernel.predict(work_items);
  const std::uint32_t threads = time ? threads_worth_using(*time, most) : most;
  Spread spread{.muster = {threads},
                .chunks = chunk_limits(launch, units, threads, time),
                .is_wary = launch.relief && (!time || *time > worth_wariness)};

  // Other arguments or data can make a quick kernel slow. Then there must be work left to share.
  if (threads < most && !is_proved_brief(launch.kernel.code().most_steps, work_items)) {
    const std::uint32_t part = std::max(units / std::min(2 * most, 16u), 1u);
    spread.muster.most = most;
    spread.chunks = {std::min(spread.chunks.smallest, part), std::min(spread.chunks.largest, part)};
  }
  return spread;
}

/// What the threads of one launch share.
class SharedRun {
 public:
  SharedRun(const Launch& launch, const Grid& grid, Chunk left, const Spread& spread)
      : launch_(launch),
        grid_(grid),
        is_wary_(spread.is_wary),
        shares_(left, launch.kernel.has_atomics() ? 1 : spread.muster.at_once, spread.chunks),
        units_done_(left.begin) {}

  void take_part(std::uint32_t member) {
    // A worker that finds no memory leaves its share to the others.
    ChunkRunner runner(launch_, grid_);
    if (!runner.is_ready()) {
      return;
    }
    const DefaultFloatMode float_mode;
    const auto start = Clock::now();
    Shares::Taker taker(shares_, member);
    std::uint32_t most = is_wary_ ? 1 : UINT32_MAX;
    while (const auto chunk = taker.next(most)) {
      runner.run(*chunk);
      most |= most << 1;
      if (const NativeKernel* relief = launch_.relief ? ask_after(*chunk) : nullptr) {
        runner.change_to(*relief);
      }
    }
    busy_ticks_ += (Clock::now() - start).count();
  }

  /// Of all the threads together.
  Seconds busy_time() const { return Clock::duration(busy_ticks_); }

 private:
  const NativeKernel* ask_after(Chunk chunk) {
    const double done = units_done_ += chunk.size();
    return as_relief(launch_, launch_.relief->offer(done / grid_.unit_count()));
  }

  const Launch& launch_;
  const Grid& grid_;
  bool is_wary_;
  Shares shares_;
  alignas(128) std::atomic<std::uint32_t> units_done_;
  std::atomic<Clock::rep> busy_ticks_ = 0;
};

Seconds run_alone(const ChunkRunner& runner, Chunk all) {
  const auto start = Clock::now();
  runner.run(all);
  return Clock::now() - start;
}

/// Returns what is left when relief is offered, or another launch wants the gate.
Chunk run_solo(const Launch& launch, const ChunkRunner& runner, Chunk all) {
  const std::uint64_t work_items = volume(launch.block.global_size);
  const ChunkLimits limits = chunk_limits(launch, all.size(), 1, launch.kernel.predict(work_items));
  const auto start = Clock::now();
  Chunk left = all;
  for (auto size = limits.smallest; left.size() != 0; size = std::min(2 * size, limits.largest)) {
    const double done = static_cast<double>(left.begin) / all.size();
    if (launch.relief && left.begin != 0 && launch.relief->offer(done)) {
      return left;
    }
    const std::unique_lock gate(atomics_gate(), std::try_to_lock);
    if (!gate) {
      return left;
    }
    const Chunk chunk{left.begin, left.begin + std::min(size, left.size())};
    runner.run(chunk, true);
    left.begin = chunk.end;
  }
  launch.kernel.record(work_items, Clock::now() - start);
  return left;
}

Seconds run_shared(const Launch& launch, const Grid& grid, Chunk left, const Spread& spread,
                   Cores cores) {
  SharedRun run(launch, grid, left, spread);
  run_as_team(cores, spread.muster, [&](std::uint32_t member) { run.take_part(member); });
  return run.busy_time();
}

}  // namespace

void run_launch(const Launch& launch, Cores cores) {
  const DefaultFloatMode float_mode;
  const std::uint64_t work_items = volume(launch.block.global_size);
  if (work_items == 0) {
    return;
  }
  const Grid grid(launch.block, choose_grain(launch, cores), cores.count);
  const ChunkRunner runner(launch, grid);
  require(runner.is_ready(), CL_OUT_OF_RESOURCES,
          "there is no memory for the kernel's private data");

  const Chunk all{0, grid.unit_count()};
  const bool is_solo = launch.kernel.code().is_solo && !must_meet(launch, cores);
  const Chunk left = is_solo ? run_solo(launch, runner, all) : all;
  if (left.size() == 0) {
    return;
  }
  std::shared_lock gate(atomics_gate(), std::defer_lock);
  if (launch.kernel.has_atomics()) {
    gate.lock();
  }
  if (left.size() == 1 || (cores.count == 1 && !launch.relief)) {
    runner.run(left);
    return;
  }
  const Spread spread = plan_spread(launch, all.size(), cores);
  // With one core, a launch that may need relief is still run in chunks.
  const bool is_alone = spread.muster.most == 1 && cores.count > 1;
  launch.kernel.record(
      static_cast<double>(work_items) * left.size() / all.size(),
      is_alone ? run_alone(runner, left) : run_shared(launch, grid, left, spread, cores));
}

}  // namespace weft::cpu
