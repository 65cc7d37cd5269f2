#include "devices/cuda/grids.hpp"

#include <algorithm>
#include <bit>

#include "support/arithmetic.hpp"

namespace weft::cuda {
namespace {

/// With fewer blocks than this, part of a large card is idle or finishes early.
constexpr double plenty_of_blocks = 512;

/// A small range gets smaller blocks, so that they spread over the card.
std::uint32_t threads_for(const std::array<std::uint64_t, 3>& size) {
  const double work_items =
      static_cast<double>(size[0]) * static_cast<double>(size[1]) * static_cast<double>(size[2]);
  std::uint32_t threads = max_flat_block_threads;
  while (threads > 2 * warp_size && work_items < threads * plenty_of_blocks) threads /= 2;
  return threads;
}

/// A block for flat code, which checks its own bounds. It is a warp wide if there are rows to
/// stack, so that neighbours in y share the cache too.
Size choose_flat_block(const std::array<std::uint64_t, 3>& size) {
  const auto fit = [](std::uint64_t extent, std::uint32_t limit) {
    return std::bit_ceil(static_cast<std::uint32_t>(std::min<std::uint64_t>(extent, limit)));
  };
  const std::uint32_t room = threads_for(size);
  const std::uint32_t height = fit(size[1], room / fit(size[0], warp_size));
  const std::uint32_t width = fit(size[0], room / height);
  return {width, height, fit(size[2], std::min(room / (width * height), max_block_depth))};
}

/// The largest divisor of `size` up to `limit`; one of whole warps, if there is any.
std::uint32_t best_divisor(std::uint64_t size, std::uint32_t limit) {
  for (const std::uint32_t unit : {warp_size, 1U}) {
    for (std::uint32_t divisor = limit - limit % unit; divisor != 0; divisor -= unit) {
      if (size % divisor == 0) return divisor;
    }
  }
  return 1;
}

}  // namespace

Tiling::Tiling(const KernelCode& code, const LaunchBlock& range) : threads_(code.block_threads) {
  const bool is_planned = threads_[0] != 0;
  if (!is_planned) threads_ = code.flat ? choose_flat_block(range.global_size) : range.local_size;
  for (std::size_t dimension = 0; dimension < threads_.size(); ++dimension) {
    const std::uint64_t size = range.global_size[dimension];
    if (is_planned) {
      const std::uint64_t units = code.flat ? size : range.num_groups[dimension];
      full_blocks_[dimension] = divide_up(units, code.block_span[dimension]);
    } else if (code.flat) {
      full_blocks_[dimension] = divide_up(size, threads_[dimension]);
    } else {
      full_blocks_[dimension] = size / threads_[dimension];
      last_threads_[dimension] = size % threads_[dimension];
    }
  }
}

void Tiling::start(Grid& grid, unsigned dimension) const {
  grid.first_block[dimension] = 0;
  grid.blocks[dimension] = 0;
  step(grid, dimension);
}

void Tiling::step(Grid& grid, unsigned dimension) const {
  const std::uint64_t first = grid.first_block[dimension] += grid.blocks[dimension];
  const std::uint64_t full = full_blocks_[dimension];
  if (first < full) {
    grid.blocks[dimension] = std::min(full - first, max_grid_size[dimension]);
    grid.threads[dimension] = threads_[dimension];
  } else {
    grid.blocks[dimension] = first == full && last_threads_[dimension] != 0 ? 1 : 0;
    grid.threads[dimension] = last_threads_[dimension];
  }
}

Size choose_local_size(const std::array<std::uint64_t, 3>& global_size) {
  const std::uint32_t room = threads_for(global_size);
  Size size{};
  size[0] = best_divisor(global_size[0], room);
  size[1] = best_divisor(global_size[1], room / size[0]);
  size[2] = best_divisor(global_size[2], std::min(room / (size[0] * size[1]), max_block_depth));
  return size;
}

}  // namespace weft::cuda
