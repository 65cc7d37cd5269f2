#include "fractal/orbit.hpp"

#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace weft::fractal {
namespace {

/// Keeps each orbit within 80 MB.
constexpr std::uint64_t most_iterations = 5'000'000;

/// The square of a radius well outside the kernel's, so that near neighbours escape first.
constexpr double far_away = 1e6;

class BigFloat {
 public:
  explicit BigFloat(mpfr_prec_t bits, const std::string& decimal = "0") {
    mpfr_init2(value_, bits);
    if (mpfr_set_str(value_, decimal.c_str(), 10, MPFR_RNDN) != 0 || !mpfr_number_p(value_)) {
      mpfr_clear(value_);
      throw std::runtime_error("'" + decimal + "' is not a number");
    }
  }
  BigFloat(const BigFloat&) = delete;
  BigFloat& operator=(const BigFloat&) = delete;
  ~BigFloat() { mpfr_clear(value_); }

  mpfr_ptr get() { return value_; }
  double rounded() const { return mpfr_get_d(value_, MPFR_RNDN); }

 private:
  mpfr_t value_;
};

void append_orbit(const View& view, const Point& start, const Point& constant,
                  std::vector<std::complex<double>>& points) {
  const mpfr_prec_t bits = 96 + std::max(0, -std::ilogb(view.pixel_size()));
  BigFloat x(bits, start.real);
  BigFloat y(bits, start.imaginary);
  BigFloat constant_x(bits, constant.real);
  BigFloat constant_y(bits, constant.imaginary);
  BigFloat x_squared(bits);
  BigFloat y_squared(bits);

  points.emplace_back(x.rounded(), y.rounded());
  for (std::uint64_t step = 0; step < view.iterations; ++step) {
    mpfr_sqr(x_squared.get(), x.get(), MPFR_RNDN);
    mpfr_sqr(y_squared.get(), y.get(), MPFR_RNDN);
    mpfr_mul_2ui(y.get(), y.get(), 1, MPFR_RNDN);
    mpfr_fma(y.get(), x.get(), y.get(), constant_y.get(), MPFR_RNDN);
    mpfr_sub(x.get(), x_squared.get(), y_squared.get(), MPFR_RNDN);
    mpfr_add(x.get(), x.get(), constant_x.get(), MPFR_RNDN);
    if (std::norm(points.emplace_back(x.rounded(), y.rounded())) > far_away) {
      break;
    }
  }
}

}  // namespace

double nearest_double(const std::string& decimal) { return BigFloat(53, decimal).rounded(); }

Orbits reference_orbits(const View& view) {
  if (view.iterations > most_iterations) {
    throw std::runtime_error("a zoom this deep allows at most " + std::to_string(most_iterations) +
                             " iterations");
  }
  const Point zero{"0", "0"};
  Orbits orbits;
  append_orbit(view, view.julia ? view.centre() : zero, view.julia.value_or(view.centre()),
               orbits.points);
  orbits.centre_last = orbits.points.size() - 1;
  if (view.julia) {
    orbits.zero_first = orbits.points.size();
    append_orbit(view, zero, *view.julia, orbits.points);
  }
  return orbits;
}

}  // namespace weft::fractal
