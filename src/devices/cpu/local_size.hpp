// Chooses the size of groups for a launch that leaves it to us.
#pragma once

#include <array>
#include <cstdint>

namespace weft::cpu {

/// Groups fill whole vectors along x, and are numerous enough to share among `cores`. The size
/// always divides the range: kernels that leave the choice open rarely expect a short last group.
std::array<std::uint32_t, 3> choose_local_size(const std::array<std::uint64_t, 3>& global_size,
                                               std::uint32_t lanes, std::uint32_t cores);

}  // namespace weft::cpu
