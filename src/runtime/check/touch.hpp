// The record of one access to memory, small enough to be read and written in one piece.
#pragma once

#include <bit>
#include <cstdint>

#include "contract/checks.hpp"
#include "contract/launch.hpp"

namespace weft::check {

/// All zeros means that there has been none.
struct alignas(8) Touch {
  /// When, and in which group. For local memory, a tick of the group's; for global memory, an
  /// interval of the launch's History. Never zero.
  std::uint32_t stamp;
  std::uint32_t item : std::bit_width(max_group_size - 1U);
  std::uint32_t site : CheckTables::site_bits;
  std::uint32_t is_write : 1;
  std::uint32_t is_atomic : 1;

  explicit operator bool() const { return stamp != 0; }

  /// Whether it would be a race if nothing ordered the two.
  bool conflicts_with(Touch other) const {
    return (is_write || other.is_write) && !(is_atomic && other.is_atomic);
  }
};
static_assert(sizeof(Touch) == 8);

}  // namespace weft::check
