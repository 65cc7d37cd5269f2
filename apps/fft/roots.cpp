#include "fft/roots.hpp"

#include <cmath>
#include <numbers>

namespace weft::fft {
namespace {

/// Whole quarter turns are taken out first, so that 1, -i, -1 and i come out exactly.
Exact root(std::size_t power, std::size_t order) {
  const long double angle = std::numbers::pi_v<long double> / 2 * (4 * power % order) / order;
  Exact value = std::polar(1.0L, -angle);
  for (std::size_t quarter = 0; quarter < 4 * power / order; ++quarter) {
    value = {value.imag(), -value.real()};
  }
  return value;
}

/// Without std::complex's checks for infinities, which cost more than the product.
Exact times(const Exact& a, const Exact& b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

std::size_t least_factor(std::size_t number) {
  std::size_t factor = 2;
  while (number % factor != 0) {
    ++factor;
  }
  return factor;
}

}  // namespace

Roots::Roots(std::size_t order) : order_(order) {
  const std::size_t step = order <= 4096 ? order : static_cast<std::size_t>(std::sqrt(order));
  for (std::size_t power = 0; power < step; ++power) {
    fine_.push_back(root(power, order));
  }
  for (std::size_t power = 0; power < order; power += step) {
    coarse_.push_back(root(power, order));
  }
}

Exact Roots::operator[](std::size_t power) const {
  power %= order_;
  return times(coarse_[power / fine_.size()], fine_[power % fine_.size()]);
}

// Stockham's algorithm. Before each round, `from` holds length / done interleaved spectra of `done`
// points each, and the round merges them `radix` at a time.
std::vector<Exact> reference_transform(const std::vector<Exact>& signal) {
  const std::size_t length = signal.size();
  const Roots roots(length);
  std::vector<Exact> from = signal;
  for (std::size_t done = 1; done < length;) {
    const std::size_t radix = least_factor(length / done);
    const std::size_t spectra = length / done / radix;
    std::vector<Exact> to(length);
    for (std::size_t k = 0; k < done * radix; ++k) {
      for (std::size_t part = 0; part < radix; ++part) {
        const Exact twiddle = roots[k * part * spectra];
        const Exact* values = &from[(k % done * radix + part) * spectra];
        for (std::size_t spectrum = 0; spectrum < spectra; ++spectrum) {
          to[k * spectra + spectrum] += times(values[spectrum], twiddle);
        }
      }
    }
    from = std::move(to);
    done *= radix;
  }
  return from;
}

Table as_table(const std::vector<Exact>& row) {
  Table table;
  append_row(table, row.size(), [&](std::size_t index) { return row[index]; });
  return table;
}

}  // namespace weft::fft
