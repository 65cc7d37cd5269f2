// How long some launches took.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <limits>

namespace weft {

struct Timings {
  std::uint64_t launches = 0;  ///< Timed or not, and finished or not.
  std::uint64_t samples = 0;
  std::chrono::nanoseconds total{};  ///< Of the samples.
  // Of the samples' nanoseconds for each work-item.
  double least = std::numeric_limits<double>::infinity();
  double sum_of_logarithms = 0;

  void add(std::chrono::nanoseconds time, double work_items) {
    const double each = static_cast<double>(std::max<std::int64_t>(time.count(), 1)) / work_items;
    ++samples;
    total += time;
    least = std::min(least, each);
    sum_of_logarithms += std::log(each);
  }

  /// Whether all the launches together, judging by the samples, took this long.
  bool reach(std::chrono::nanoseconds time) const {
    return samples != 0 && total / samples * launches >= time;
  }

  double geometric_mean() const {
    return std::exp(sum_of_logarithms / static_cast<double>(samples));
  }
};

}  // namespace weft
