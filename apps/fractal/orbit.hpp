// Reference orbits for perturbation, computed with as many digits as the zoom needs.
#pragma once

#include <complex>
#include <cstdint>
#include <string>
#include <vector>

#include "fractal/view.hpp"

namespace weft::fractal {

/// Rounds a decimal number of any length. Throws if the text is not one.
double nearest_double(const std::string& decimal);

struct Orbits {
  /// The orbit of the view's centre. For a Julia set, the orbit of zero follows it.
  std::vector<std::complex<double>> points;
  std::uint32_t centre_last = 0;
  /// Where an orbit that starts at zero begins. It runs to the end of `points`.
  std::uint32_t zero_first = 0;
};

Orbits reference_orbits(const View& view);

}  // namespace weft::fractal
