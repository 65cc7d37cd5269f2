// Chooses the passes, their radices and the shapes of their groups.
#include "fft/pass.hpp"

#include <algorithm>
#include <bit>

#include "fft/butterflies.hpp"

namespace weft::fft {
namespace {

/// A tile that is larger than this, with its input and output, overflows a core's cache.
constexpr std::size_t largest_cpu_tile_bytes = 256 << 10;
constexpr std::size_t largest_gpu_group = 256;
constexpr std::size_t preferred_gpu_group = 128;

struct Limits {
  bool for_cpu;
  /// Work-items whose reals fill a cache line. That is a CPU's widest vector, and their complex
  /// values are a whole transaction on a GPU.
  std::size_t lanes;
  std::size_t tile_points;
  std::size_t group_size;
  std::size_t radix;
};

Limits limits_for(Precision precision, const Tuning& tuning) {
  const std::size_t usable = tuning.local_bytes / 8 * 7;  // The rest is for padding.
  const std::size_t bytes = tuning.for_cpu ? std::min(usable, largest_cpu_tile_bytes) : usable;
  const std::size_t group = std::bit_floor(std::min(tuning.largest_group, largest_gpu_group));
  const std::size_t lanes = std::min(64 / real_bytes(precision), group);
  // A CPU's first stage turns a square of lanes by radix on its side.
  const std::size_t radix = tuning.for_cpu ? std::max<std::size_t>(lanes, 2) : 16;
  return {tuning.for_cpu, lanes, bytes / (2 * real_bytes(precision)), group,
          std::min(radix, tuning.largest_radix)};
}

/// The factors up to the largest radix, largest first. `rest` is left with what remains.
std::vector<std::size_t> take_prime_factors(std::size_t& rest) {
  std::vector<std::size_t> factors;
  for (std::size_t prime = 2; prime <= largest_prime_radix; ++prime) {
    for (; rest % prime == 0; rest /= prime) {
      factors.insert(factors.begin(), prime);
    }
  }
  return factors;
}

/// The fewest factors of the length, as even as can be, of which none passes the limit.
std::vector<std::size_t> split(std::size_t length, std::size_t limit) {
  const std::vector<std::size_t> primes = take_prime_factors(length);
  for (std::size_t count = 1;; ++count) {
    std::vector<std::size_t> parts(count, 1);
    for (const std::size_t prime : primes) {
      *std::ranges::min_element(parts) *= prime;
    }
    // A lone prime is done in registers, so it always fits.
    if (std::ranges::max(parts) <= limit || count >= primes.size()) {
      return parts;
    }
  }
}

/// Powers of two come first, and the widest of all if it leaves enough butterflies for the lanes.
/// Every later stage then reads and writes whole runs of lanes.
std::vector<std::size_t> choose_radices(std::size_t length, const Limits& limits) {
  std::size_t twos = std::size_t{1} << std::countr_zero(length);
  std::size_t odd = length / twos;
  std::vector<std::size_t> radices;
  if (twos >= limits.radix && length > 4 * limits.radix) {
    radices.push_back(limits.radix);
    twos /= limits.radix;
  }
  if (twos > 1 || length == 1) {
    const std::vector<std::size_t> rest = split(twos, limits.radix);
    radices.insert(radices.end(), rest.begin(), rest.end());
  }
  const std::vector<std::size_t> primes = take_prime_factors(odd);
  radices.insert(radices.end(), primes.begin(), primes.end());
  return radices;
}

void shape_for_cpu(Pass& pass, const Limits& limits) {
  const std::size_t butterflies = pass.length / std::ranges::max(pass.radices);
  if (pass.columns() > 1) {
    pass.group_width = pass.tile_columns = limits.lanes;
  } else if (butterflies > 1) {
    pass.group_width = std::min(limits.lanes, std::bit_ceil(butterflies));
  } else {
    pass.group_height = pass.tile_columns = limits.lanes;
  }
  pass.padding_period = 16 * limits.lanes;
  pass.padding = limits.lanes;
}

void shape_for_gpu(Pass& pass, const Limits& limits) {
  const std::size_t butterflies = pass.length / std::ranges::max(pass.radices);
  if (pass.columns() > 1) {
    pass.group_width = pass.tile_columns = limits.lanes;
    pass.group_height = std::min(butterflies, limits.group_size / limits.lanes);
  } else {
    pass.group_width = std::min(butterflies, limits.group_size);
    const std::size_t wanted = std::min(preferred_gpu_group, limits.group_size) / pass.group_width;
    pass.group_height = pass.tile_columns =
        std::max<std::size_t>(std::min(wanted, limits.tile_points / pass.length), 1);
  }
  const bool lanes_take_columns = pass.output_stride() > 1;
  pass.padding_period = lanes_take_columns ? 16 * limits.lanes : 16;
  pass.padding = lanes_take_columns ? limits.lanes : 1;
}

}  // namespace

std::size_t Pass::groups() const {
  return columns() == 1 ? (axis.arrays + tile_columns - 1) / tile_columns
                        : axis.arrays * tiles_in_an_array();
}

bool has_radices_for(std::size_t length) {
  take_prime_factors(length);
  return length == 1;
}

std::vector<Pass> plan_passes(const Axis& axis, Precision precision, const Tuning& tuning) {
  const Limits limits = limits_for(precision, tuning);
  const bool fits_whole = axis.stride == 1 && axis.length <= limits.tile_points;
  const std::size_t longest = fits_whole ? axis.length : limits.tile_points / limits.lanes;

  std::vector<Pass> passes;
  std::size_t done = 1;
  for (const std::size_t length : split(axis.length, longest)) {
    Pass& pass = passes.emplace_back(Pass{axis, done, length, choose_radices(length, limits)});
    (limits.for_cpu ? shape_for_cpu : shape_for_gpu)(pass, limits);
    done *= length;
  }
  return passes;
}

Table pass_table(const Pass& pass) {
  Table table;
  const auto append_rows = [&table](std::size_t rows, std::size_t length) {
    const Roots roots(rows * length);
    for (std::size_t row = 0; row < rows; ++row) {
      append_row(table, length, [&](std::size_t k) { return roots[row * k]; });
    }
  };
  if (pass.done > 1) {
    append_rows(pass.length, pass.done);
  }
  std::size_t span = pass.radices.front();
  for (std::size_t stage = 1; stage < pass.radices.size(); span *= pass.radices[stage++]) {
    append_rows(pass.radices[stage], span);
  }
  return table;
}

}  // namespace weft::fft
