// What the choice of a plan needs to know of a kernel.
#pragma once

#include <llvm/IR/Function.h>

#include <array>
#include <cstdint>

namespace weft::nvptx {

struct Survey {
  /// Has barriers, local memory or sub-group functions, so a group must stay within one block.
  bool cooperates = false;
  /// May wait for another work-item, count on a warp's lock step, or look at its thread through
  /// inline PTX. Only the plain mapping is sure to suit it.
  bool needs_own_thread = false;
  bool has_local_arguments = false;
  std::uint64_t static_local_bytes = 0;

  // The rest is filled in by survey_for_tuning.
  std::uint64_t instructions = 0;
  bool has_loops = false;
  bool has_private_arrays = false;
  std::uint32_t narrowest_access_bytes = 16;  ///< To global memory.
  /// In x and in y: whether neighbours load the same value over and over.
  std::array<bool, 2> shares_loads{};
  bool can_jam_within_group = false;
  bool can_jam_across_groups = false;
};

/// Requires: primitives are not yet lowered.
Survey survey_kernel(llvm::Function& kernel);

/// Requires: the kernel is simplified, and in the form that find_item_variance needs.
Survey survey_for_tuning(llvm::Function& kernel);

}  // namespace weft::nvptx
