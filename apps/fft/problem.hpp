// What to transform, and the limits that shape a plan for it.
#pragma once

#include <cstddef>

namespace weft::fft {

enum class Precision { float32, float64 };

constexpr std::size_t real_bytes(Precision precision) {
  return precision == Precision::float32 ? 4 : 8;
}

/// The most points in one transform, counting both axes.
constexpr std::size_t most_points = std::size_t{1} << 27;

/// A batch of arrays, one after another, each of `rows` rows of `length` values.
/// A complex value is its real part, then its imaginary part.
struct Problem {
  std::size_t length = 1;
  /// More than one makes the transform two-dimensional.
  std::size_t rows = 1;
  std::size_t batch = 1;
  Precision precision = Precision::float32;
  /// The signal is real, and each row of the spectrum keeps only its first length / 2 + 1 values.
  bool is_real = false;

  std::size_t spectrum_length() const { return is_real ? length / 2 + 1 : length; }
  std::size_t signal_bytes() const {
    return batch * rows * length * (is_real ? 1 : 2) * real_bytes(precision);
  }
  std::size_t spectrum_bytes() const {
    return batch * rows * spectrum_length() * 2 * real_bytes(precision);
  }
};

/// What a plan needs to know about its device.
struct Tuning {
  /// On a CPU, work-items are vector lanes: a group is one vector wide, and loops over its work.
  /// On a GPU, a group has a work-item for each butterfly.
  bool for_cpu = false;
  std::size_t local_bytes = 0;
  std::size_t largest_group = 0;
  /// The largest power of two to use as a radix: 2, 4, 8 or 16.
  std::size_t largest_radix = 16;
};

}  // namespace weft::fft
