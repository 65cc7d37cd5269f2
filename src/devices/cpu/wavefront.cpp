#include "devices/cpu/wavefront.hpp"

#include <algorithm>
#include <atomic>
#include <limits>

#include "contract/opencl.hpp"
#include "devices/cpu/float_mode.hpp"
#include "devices/cpu/launch.hpp"
#include "devices/cpu/native_kernel.hpp"
#include "devices/cpu/pool.hpp"
#include "devices/cpu/workspace.hpp"
#include "runtime/aligned_bytes.hpp"
#include "support/arithmetic.hpp"
#include "support/clock.hpp"
#include "support/error.hpp"

namespace weft::cpu {
namespace {

/// A thread that falls behind can leave some of its bands to the others.
constexpr std::int64_t most_bands_for_a_thread = 8;
/// Seams find nothing in the cache, so bands are this many lags high if there are rows enough.
constexpr std::int64_t usual_lags_in_a_band = 32;
/// In a lower band, the seams at its two borders could depend on each other.
constexpr std::int64_t least_lags_in_a_band = 4;

struct Step {
  const NativeKernel* kernel = nullptr;
  const NativeKernel* standby = nullptr;  ///< Takes over once `busy` has passed `patience`.
  std::uint64_t patience = 0;
  const LaunchBlock* block = nullptr;
  std::vector<AlignedBytes> arguments;
  std::int64_t lag = 0;
  std::atomic<std::uint64_t> busy = 0;  ///< Nanoseconds, of all threads together.
};

class Sweep {
 public:
  Sweep(std::span<const BoundLaunch> launches, const Wavefront& wavefront, std::uint32_t threads)
      : steps_(launches.size()), axis_(wavefront.axis) {
    for (std::size_t index = 0; index < launches.size(); ++index) {
      add(steps_[index], launches[index], threads);
    }
    // Along a row, a cut inside a gang would leave all later vectors unaligned.
    for (std::size_t index = 1; index < steps_.size(); ++index) {
      const std::uint64_t more = wavefront.lags[index] - wavefront.lags[index - 1];
      steps_[index].lag = steps_[index - 1].lag + round_up(more, axis_ == 0 ? grain_ : 1);
    }
    tile_ = round_up(wavefront.tile_rows, grain_);
    cut_into_bands(threads);
  }

  std::int64_t band_count() const { return band_count_; }
  std::int64_t seam_count() const { return steps_.back().lag > 0 ? band_count_ - 1 : 0; }

  /// Null if there is no memory for it.
  Workspace* workspace() const { return Workspace::prepare(local_bytes_, scratch_bytes_); }

  void run_band(std::int64_t band, Workspace& workspace) {
    const bool is_last = band == band_count_ - 1;
    const std::int64_t begin = first_row_ + band * band_height_;
    const std::int64_t end = is_last ? end_row_ : begin + band_height_;
    for (std::int64_t front = begin; front - steps_.back().lag < end; front += tile_) {
      for (Step& step : steps_) {
        run(step, std::max(front - step.lag, begin + (band == 0 ? 0 : step.lag)),
            std::min(front + tile_ - step.lag, end - (is_last ? 0 : step.lag)), workspace);
      }
    }
  }

  void run_seam(std::int64_t seam, Workspace& workspace) {
    const std::int64_t border = first_row_ + (seam + 1) * band_height_;
    for (Step& step : steps_) {
      run(step, border - step.lag, border + step.lag, workspace);
    }
  }

  /// Other code counts groups in its boxes, and not rows.
  bool is_flat() const { return is_flat_; }

  void run_one_by_one(Cores cores) const {
    for (const Step& step : steps_) {
      run_launch({*step.kernel, *step.block, step.arguments.front().bytes}, cores);
    }
  }

  std::vector<std::uint64_t> times(std::uint32_t threads) const {
    std::vector<std::uint64_t> times;
    for (const Step& step : steps_) {
      times.push_back(step.busy / threads);
    }
    return times;
  }

 private:
  void add(Step& step, const BoundLaunch& launch, std::uint32_t threads) {
    step.kernel = static_cast<const NativeKernel*>(launch.kernel);
    step.block = launch.block;
    step.arguments.resize(launch.arguments.size() / max_alignment + 1);
    std::ranges::copy(launch.arguments, reinterpret_cast<std::byte*>(step.arguments.data()));

    const std::int64_t first = launch.block->global_offset[axis_];
    first_row_ = std::min(first_row_, first);
    end_row_ = std::max<std::int64_t>(end_row_, first + launch.block->global_size[axis_]);
    make_room_for(step.kernel->code());
    if (const auto* standby = static_cast<const NativeKernel*>(launch.standby)) {
      step.standby = standby;
      step.patience = launch.patience * threads;
      make_room_for(standby->code());
    }
  }

  void make_room_for(const KernelCode& code) {
    is_flat_ &= code.flat;
    grain_ = std::max<std::int64_t>(grain_, code.grain[axis_]);
    local_bytes_ = std::max(local_bytes_, code.static_local_bytes);
    scratch_bytes_ = std::max(scratch_bytes_, code.scratch_bytes);
  }

  void cut_into_bands(std::int64_t threads) {
    const std::int64_t rows = end_row_ - first_row_;
    const std::int64_t lag = steps_.back().lag;
    const std::int64_t usual = std::max(usual_lags_in_a_band * lag, tile_);
    const std::int64_t wanted =
        threads * std::clamp<std::int64_t>(rows / (threads * usual), 1, most_bands_for_a_thread);
    band_height_ = std::max({rows / wanted / grain_ * grain_, least_lags_in_a_band * lag, grain_});
    band_count_ = std::clamp<std::int64_t>(rows / band_height_, 1, wanted);
  }

  /// Runs those of the rows that are in the step's range.
  void run(Step& step, std::int64_t begin, std::int64_t end, Workspace& workspace) const {
    const LaunchBlock& block = *step.block;
    const std::int64_t offset = block.global_offset[axis_];
    begin = std::max<std::int64_t>(begin - offset, 0);
    end = std::min<std::int64_t>(end - offset, block.global_size[axis_]);
    if (begin >= end) {
      return;
    }
    Box box{.end = block.global_size};
    box.begin[axis_] = begin;
    box.end[axis_] = end;
    const bool is_cut_short = step.standby != nullptr && step.busy > step.patience;
    const std::uint64_t start = nanoseconds_now();
    workspace.call((is_cut_short ? step.standby : step.kernel)->entry(), block,
                   step.arguments.front().bytes, box);
    step.busy.fetch_add(nanoseconds_now() - start, std::memory_order_relaxed);
  }

  std::vector<Step> steps_;
  std::size_t axis_;
  bool is_flat_ = true;
  std::int64_t first_row_ = std::numeric_limits<std::int64_t>::max();
  std::int64_t end_row_ = 0;
  std::int64_t grain_ = 1;
  std::uint64_t local_bytes_ = 0;
  std::uint64_t scratch_bytes_ = 0;
  std::int64_t tile_ = 0;
  std::int64_t band_height_ = 0;  ///< The last band has the odd rows too.
  std::int64_t band_count_ = 0;
};

/// Runs `count` bands or seams, on as many threads as there are.
void share(Sweep& sweep, void (Sweep::*run)(std::int64_t, Workspace&), std::int64_t count,
           Cores cores) {
  std::atomic<std::int64_t> next = 0;
  const auto take_part = [&](std::uint32_t /*member*/) {
    const DefaultFloatMode float_mode;
    // A worker that finds no memory leaves the work to the others.
    if (Workspace* const workspace = sweep.workspace()) {
      for (std::int64_t part = next++; part < count; part = next++) {
        (sweep.*run)(part, *workspace);
      }
    }
  };
  const auto threads = static_cast<std::uint32_t>(std::min<std::int64_t>(count, cores.count));
  threads > 1 ? run_as_team(cores, {threads}, take_part) : take_part(0);
}

}  // namespace

std::vector<std::uint64_t> run_wavefront(std::span<const BoundLaunch> launches,
                                         const Wavefront& wavefront, Cores cores) {
  Sweep sweep(launches, wavefront, cores.count);
  if (!sweep.is_flat()) {
    sweep.run_one_by_one(cores);
    return {};
  }
  require(sweep.workspace() != nullptr, CL_OUT_OF_RESOURCES,
          "there is no memory for the kernel's private data");
  share(sweep, &Sweep::run_band, sweep.band_count(), cores);
  share(sweep, &Sweep::run_seam, sweep.seam_count(), cores);
  return sweep.times(cores.count);
}

}  // namespace weft::cpu
