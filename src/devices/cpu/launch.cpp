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

Workspace* prepare_workspace(const Launch& launch) {
  const KernelCode& code = launch.kernel.code();
  return Workspace::prepare(code.static_local_bytes + launch.block.dynamic_local_bytes,
                            code.scratch_bytes);
}

void run_chunk(const Launch& launch, const Grid& grid, Chunk chunk, Workspace& workspace) {
  grid.for_each_box(chunk, [&](const Box& box) {
    workspace.call(launch.kernel.entry(), launch.block, launch.arguments, box);
  });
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
  if (threads == 1) {
    return {.chunks = {units, units}};
  }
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
  run_as_team({cores.first, spread.threads}, [&](std::uint32_t member) {
    // A worker that finds no memory leaves its share to the others.
    Workspace* workspace = prepare_workspace(launch);
    if (!workspace) {
      return;
    }
    const DefaultFloatMode float_mode;
    const auto start = Clock::now();
    Shares::Taker taker(shares, member);
    while (const auto chunk = taker.next()) {
      run_chunk(launch, grid, *chunk, *workspace);
    }
    busy_ticks += (Clock::now() - start).count();
  });
  return Clock::duration(busy_ticks);
}

/// Other arguments can make a quick kernel slow, so a first part is timed before the rest is run.
Seconds run_alone_if_quick(const Launch& launch, const Grid& grid, Cores cores,
                           Workspace& workspace) {
  const Chunk first{0, std::max(grid.unit_count() / 16, 1u)};
  const Chunk rest{first.end, grid.unit_count()};
  const auto start = Clock::now();
  run_chunk(launch, grid, first, workspace);

  const Seconds spent = Clock::now() - start;
  if (spent > worth_a_thread) {
    const Spread spread =
        plan_spread(launch, rest.size(), spent * rest.size() / first.size(), cores);
    return spent + run_shared(launch, grid, rest, spread, cores);
  }
  run_chunk(launch, grid, rest, workspace);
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
  Workspace* workspace = prepare_workspace(launch);
  require(workspace, CL_OUT_OF_RESOURCES, "there is no memory for the kernel's private data");

  const Grid grid(launch.block, launch.kernel.code(), cores.count);
  const Chunk all{0, grid.unit_count()};
  if (cores.count == 1 || all.size() == 1) {
    run_chunk(launch, grid, all, *workspace);
    return;
  }
  const Spread spread = plan_spread(launch, all.size(), launch.kernel.predict(work_items), cores);
  const Seconds busy = spread.threads == 1 ? run_alone_if_quick(launch, grid, cores, *workspace)
                                           : run_shared(launch, grid, all, spread, cores);
  launch.kernel.record(work_items, busy);
}

}  // namespace weft::cpu
