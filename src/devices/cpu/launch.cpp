#include "devices/cpu/launch.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <optional>

#include "contract/opencl.hpp"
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

  void run(Chunk chunk) const {
    grid_.for_each_box(chunk, [&](const Box& box) {
      workspace_->call(kernel_->entry(), launch_.block, launch_.arguments, box);
    });
  }

 private:
  const Launch& launch_;
  const Grid& grid_;
  const NativeKernel* kernel_ = nullptr;
  Workspace* workspace_ = nullptr;
};

/// Code that can take over the launch's boxes, if there is any. Flat code counts work-items in
/// them, and other code counts groups.
const NativeKernel* find_relief(const Launch& launch) {
  const auto* offer =
      launch.relief ? static_cast<const NativeKernel*>(launch.relief->offer()) : nullptr;
  return offer && offer->code().flat == launch.kernel.code().flat ? offer : nullptr;
}

/// How a part of a launch is spread over threads.
struct Spread {
  std::uint32_t threads = 1;
  ChunkLimits chunks;
};

/// `time` is what the `units` should take on one thread.
std::uint32_t threads_worth_using(Seconds time, std::uint32_t units, Cores cores) {
  const std::uint32_t most = std::min(units, cores.count);
  const double worth = time / worth_a_thread;
  // Whole powers of two keep noise in the timing from moving ranges between cores.
  return worth >= most ? most : std::bit_floor(std::max<std::uint32_t>(worth, 1));
}

Spread plan_spread(const Launch& launch, std::uint32_t units, std::optional<Seconds> time,
                   Cores cores) {
  // Programs build barriers between groups when there is a compute unit for each.
  if (launch.kernel.groups_may_wait() && !launch.kernel.code().flat && units <= cores.count) {
    return {.threads = units};
  }
  const std::uint32_t threads =
      time ? threads_worth_using(*time, units, cores) : std::min(units, cores.count);

  // Work may be uneven, so no chunk is more than a small part of a share.
  const std::uint32_t share = units / threads;
  const auto units_in = [&](Seconds span) -> std::uint32_t {
    return time ? std::min<double>(units * (span / *time), share) : 0;
  };
  const std::uint32_t smallest = std::max({units_in(worth_a_chunk), share / 1024, 1u});
  // A group that waits for the end of the chunk before its own should not wait long.
  const std::uint32_t largest = launch.kernel.groups_may_wait()
                                    ? share / 64
                                    : std::clamp(units_in(long_chunk), share / 32, share / 8);
  return {threads, {smallest, std::max(smallest, largest)}};
}

/// Returns the time that all threads together were busy.
Seconds run_shared(const Launch& launch, const Grid& grid, Chunk units, const Spread& spread,
                   Cores cores) {
  Shares shares(units, launch.kernel.groups_may_wait() ? 1 : spread.threads, spread.chunks);
  alignas(128) std::atomic<Clock::rep> busy_ticks = 0;
  alignas(128) std::atomic<const NativeKernel*> best = &launch.kernel;
  run_as_team({cores.first, spread.threads}, [&](std::uint32_t member) {
    // A worker that finds no memory leaves its share to the others.
    ChunkRunner runner(launch, grid);
    if (!runner.is_ready()) {
      return;
    }
    const DefaultFloatMode float_mode;
    const auto start = Clock::now();
    Shares::Taker taker(shares, member);
    while (const auto chunk = taker.next()) {
      if (const NativeKernel* relief = member == 0 ? find_relief(launch) : nullptr) {
        best = relief;
      }
      runner.change_to(*best);
      runner.run(*chunk);
    }
    busy_ticks += (Clock::now() - start).count();
  });
  return Clock::duration(busy_ticks);
}

/// Other arguments can make a quick kernel slow, so a first part is timed before the rest is run.
Seconds run_alone_if_quick(const Launch& launch, const Grid& grid, Cores cores,
                           const ChunkRunner& runner) {
  const Chunk first{0, std::max(grid.unit_count() / 16, 1u)};
  const Chunk rest{first.end, grid.unit_count()};
  const auto start = Clock::now();
  runner.run(first);

  const Seconds spent = Clock::now() - start;
  if (spent > worth_a_thread) {
    const Spread spread =
        plan_spread(launch, rest.size(), spent * rest.size() / first.size(), cores);
    return spent + run_shared(launch, grid, rest, spread, cores);
  }
  runner.run(rest);
  return Clock::now() - start;
}

}  // namespace

void run_launch(const Launch& launch, Cores cores) {
  const DefaultFloatMode float_mode;
  const auto& size = launch.block.global_size;
  const double work_items = static_cast<double>(size[0]) * size[1] * size[2];
  if (work_items == 0) {
    return;
  }
  const Grid grid(launch.block, launch.kernel.code(), cores.count);
  const ChunkRunner runner(launch, grid);
  require(runner.is_ready(), CL_OUT_OF_RESOURCES,
          "there is no memory for the kernel's private data");

  const Chunk all{0, grid.unit_count()};
  if (all.size() == 1 || (cores.count == 1 && !launch.relief)) {
    runner.run(all);
    return;
  }
  const Spread spread = plan_spread(launch, all.size(), launch.kernel.predict(work_items), cores);
  const Seconds busy = spread.threads == 1 ? run_alone_if_quick(launch, grid, cores, runner)
                                           : run_shared(launch, grid, all, spread, cores);
  launch.kernel.record(work_items, busy);
}

}  // namespace weft::cpu
