// Notices the sizes and integer arguments with which a kernel is launched again and again.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "programs/variants/timings.hpp"

namespace weft {

class HotShapes {
 public:
  /// The record of a shape_of value. A new shape takes the place of the oldest, so one in a long
  /// cycle never gets hot, and the kernel is tuned for the whole cycle instead.
  Timings& timings_of(std::uint64_t shape) {
    const auto* found = std::ranges::find(shapes_, shape);
    if (found != shapes_.end()) {
      return timings_[found - shapes_.begin()];
    }
    const std::size_t slot = arrivals_++ % capacity;
    shapes_[slot] = shape;
    return timings_[slot] = {};
  }

  /// Whether the kernel has had more shapes than a pair that takes turns.
  bool are_many() const { return arrivals_ > 2; }

 private:
  static constexpr std::size_t capacity = 8;

  std::array<std::uint64_t, capacity> shapes_{};
  std::array<Timings, capacity> timings_;
  std::uint64_t arrivals_ = 0;
};

}  // namespace weft
