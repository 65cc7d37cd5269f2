// Roots of unity and a transform on the host, both with more digits than any kernel has.
#pragma once

#include <complex>
#include <cstddef>
#include <vector>

namespace weft::fft {

using Exact = std::complex<long double>;

/// The powers of exp(-2 pi i / order).
class Roots {
 public:
  explicit Roots(std::size_t order);

  Exact operator[](std::size_t power) const;

 private:
  std::size_t order_;
  /// A power is the product of one of each, so both are short.
  std::vector<Exact> fine_;
  std::vector<Exact> coarse_;
};

/// The forward transform. It takes time in proportion to the length times its prime factors' sum.
std::vector<Exact> reference_transform(const std::vector<Exact>& signal);

/// Constants for a kernel, as rows. A row's real parts come first and its imaginary parts second,
/// so that neighbouring work-items read neighbouring numbers.
using Table = std::vector<double>;

template <typename Function>
void append_row(Table& table, std::size_t length, const Function& value_at) {
  const std::size_t start = table.size();
  table.resize(start + 2 * length);
  for (std::size_t index = 0; index < length; ++index) {
    const Exact value = value_at(index);
    table[start + index] = static_cast<double>(value.real());
    table[start + length + index] = static_cast<double>(value.imag());
  }
}

Table as_table(const std::vector<Exact>& row);

}  // namespace weft::fft
