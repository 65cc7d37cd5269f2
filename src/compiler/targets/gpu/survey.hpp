// What the choice of a plan needs to know of a kernel.
#pragma once

#include <llvm/IR/Function.h>

#include <array>
#include <cstdint>

#include "compiler/targets/gpu/item_variance.hpp"

namespace weft::gpu {

struct Survey {
  /// Has barriers, local memory or sub-group functions, so a group must stay within one block.
  bool cooperates = false;
  bool uses_lanes = false;  ///< Has sub-group functions or collectives.
  /// May wait for another work-item, and so count on many groups being resident at once.
  bool waits = false;
  /// Waits, or may count on a warp's lock step, or look at its thread through inline assembly.
  /// Only a thread for each work-item and a block for each group are sure to suit it.
  bool needs_own_thread = false;
  bool mixes_bits = false;  ///< In a third of its code, as bit_mixing.hpp defines that.
  bool has_local_arguments = false;
  std::uint64_t static_local_bytes = 0;

  // The rest is filled in by survey_for_tuning.
  llvm::Function* kernel = nullptr;
  std::uint64_t instructions = 0;
  bool has_loops = false;
  bool has_tile_loads = false;   ///< As load_ahead.hpp defines them.
  bool has_tile_copies = false;  ///< As local_memory.hpp defines them.
  bool has_private_arrays = false;
  std::uint32_t narrowest_access_bytes = 16;  ///< To global memory.
  /// In x and in y: whether neighbours load the same value over and over.
  std::array<bool, 2> shares_loads{};
  bool can_jam_within_group = false;
  /// In x and in y: whether neighbours would run most of the kernel one by one, for no gain.
  std::array<bool, 2> parts_ways{};

  /// What differs between neighbours in x and in y, and between groups. Each is absent if such
  /// work-items cannot share a thread.
  std::array<std::optional<ItemVariance>, 2> among_neighbours;
  std::optional<ItemVariance> among_groups;
};

/// Requires: primitives are not yet lowered.
Survey survey_kernel(llvm::Function& kernel);

/// Requires: the kernel is simplified, and prepare_to_jam has run.
Survey survey_for_tuning(llvm::Function& kernel);

}  // namespace weft::gpu
