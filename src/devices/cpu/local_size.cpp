#include "devices/cpu/local_size.hpp"

#include <algorithm>
#include <bit>

#include "support/arithmetic.hpp"

namespace weft::cpu {
namespace {

/// Larger groups gain nothing, and kernels from GPUs often size their local arrays for this many.
constexpr std::uint64_t largest_group = 256;
constexpr std::uint64_t groups_per_core = 8;

std::uint32_t largest_power_of_two_in(std::uint64_t extent, std::uint32_t limit) {
  return std::min<std::uint64_t>(extent & -extent, std::bit_floor(limit));
}

/// The divisor of `extent` that keeps the most lanes busy, counting one vector for starting a row.
std::uint32_t best_row_length(std::uint64_t extent, std::uint32_t lanes, std::uint32_t limit) {
  const std::uint32_t power_of_two = largest_power_of_two_in(extent, limit);
  if (power_of_two >= std::min(4 * lanes, limit) || power_of_two == extent) {
    return power_of_two;
  }
  const auto cost = [&](std::uint64_t length) { return divide_up(length, lanes) + 1; };
  std::uint32_t best = 1;
  for (std::uint32_t length = 2; length <= std::min<std::uint64_t>(limit, extent); ++length) {
    if (length * cost(best) > best * cost(length) && extent % length == 0) {
      best = length;
    }
  }
  return best;
}

}  // namespace

std::array<std::uint32_t, 3> choose_local_size(const std::array<std::uint64_t, 3>& global_size,
                                               std::uint32_t lanes, std::uint32_t cores) {
  const std::uint64_t work_items = global_size[0] * global_size[1] * global_size[2];
  const std::uint32_t limit = std::bit_floor(
      std::clamp<std::uint64_t>(work_items / (cores * groups_per_core), 2 * lanes, largest_group));
  const std::uint32_t x = best_row_length(global_size[0], lanes, limit);
  const std::uint32_t y = largest_power_of_two_in(global_size[1], limit / x);
  const std::uint32_t z = largest_power_of_two_in(global_size[2], limit / (x * y));
  return {x, y, z};
}

}  // namespace weft::cpu
