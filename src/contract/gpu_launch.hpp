// What a GPU kernel takes as its last parameter, after one for each slot of the argument block.
#pragma once

#include <array>
#include <cstdint>

#include "contract/launch.hpp"

namespace weft {

/// The most threads that a device puts in a block of flat code, when the choice is its own.
inline constexpr std::uint32_t max_flat_block_threads = 256;

/// The most blocks in a grid, by dimension. A larger range takes several grids.
inline constexpr std::array<std::uint64_t, 3> max_grid_size{0x7fffffff, 0xffff, 0xffff};

/// The most threads in a block's last dimension.
inline constexpr std::uint32_t max_block_depth = 64;

inline constexpr std::uint32_t warp_size = 32;

/// A kernel cannot declare more shared memory. If its variables need more, they all lie at the
/// start of the dynamic memory, and the launch adds them to that, rounded up to max_alignment.
inline constexpr std::uint64_t most_declared_local_bytes = 48 << 10;

struct GpuLaunch {
  LaunchBlock range;
  std::array<std::uint64_t, 3> first_block;  ///< Where this grid starts, in the whole range.
  // Constants that no compiler can see through.
  std::uint32_t zero = 0;
  std::uint32_t one = 1;
};

}  // namespace weft
