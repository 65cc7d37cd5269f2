// Covers an NDRange with grids of blocks.
#pragma once

#include <array>
#include <cstdint>

#include "contract/gpu_launch.hpp"
#include "contract/variant.hpp"

namespace weft::cuda {

using Size = std::array<std::uint32_t, 3>;

/// One launch, for the driver.
struct Grid {
  std::array<std::uint64_t, 3> first_block{};
  Size blocks{};
  Size threads{};
};

/// How a variant's code expects blocks to lie over the range.
class Tiling {
 public:
  Tiling(const KernelCode& code, const LaunchBlock& range);

  /// Calls `launch` with each grid. There are several if the range has more blocks than a grid can,
  /// or ends in smaller groups.
  template <class Launch>
  void for_each_grid(Launch launch) const {
    Grid grid;
    for (start(grid, 2); grid.blocks[2] != 0; step(grid, 2)) {
      for (start(grid, 1); grid.blocks[1] != 0; step(grid, 1)) {
        for (start(grid, 0); grid.blocks[0] != 0; step(grid, 0)) launch(grid);
      }
    }
  }

 private:
  /// These set one dimension of a grid. Past the end, it has no blocks.
  void start(Grid& grid, unsigned dimension) const;
  void step(Grid& grid, unsigned dimension) const;

  Size threads_{};
  std::array<std::uint64_t, 3> full_blocks_{};
  Size last_threads_{};  ///< Of a smaller block after the full ones, or zero.
};

/// As Device::choose_local_size.
Size choose_local_size(const std::array<std::uint64_t, 3>& global_size);

}  // namespace weft::cuda
