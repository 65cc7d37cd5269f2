// Pictures computed pixel by pixel, with loops of uneven length.
#include <algorithm>
#include <cmath>
#include <complex>

#include "bench.hpp"

namespace weft {
namespace {

void mandelbrot(Bench& bench) {
  const int size = 1024 * bench.side, iterations = 2048;
  const auto out = bench.zeros<cl_ushort>(size * size);
  bench.measure("mandelbrot", {{size, size}}, out, size, iterations);
  const auto expected = [&](int pixel) {
    const int x = pixel % size, y = pixel / size;
    const std::complex<double> c(-2.5 + 3.5 * x / size, -1.75 + 3.5 * y / size);
    std::complex<double> z;
    int steps = 0;
    for (; steps < iterations && std::norm(z) <= 4; ++steps) z = z * z + c;
    return steps;
  };
  bench.check(out, expected, {.outliers = 0.02});
}

double distance_to_lattice(double x, double y, double z) {
  const auto cell = [](double a) { return a - 2 * std::floor(a / 2) - 1; };
  const double ripple = 0.05 * std::sin(5 * x) * std::cos(4 * z);
  return std::min(std::hypot(cell(x), cell(y), cell(z)) - 0.45 - ripple, y + 1.5);
}

void raymarch(Bench& bench) {
  const int size = 512 * bench.side;
  const auto out = bench.zeros<float>(size * size);
  bench.measure("raymarch", {{size, size}, {16, 1}}, out, size);
  const auto expected = [&](int pixel) {
    const int x = pixel % size, y = pixel / size;
    const double u = 2.0 * x / size - 1, v = 2.0 * y / size - 1, length = std::hypot(u, v, 1.5);
    double travelled = 0;
    for (int step = 0; step < 64; ++step) {
      const double t = travelled / length;
      const double distance = distance_to_lattice(0.1 + t * u, 0.2 + t * v, t * 1.5);
      if (distance < 0.002 || travelled > 12) break;
      travelled += 0.8 * distance;
    }
    return std::exp(-0.3 * travelled);
  };
  bench.check(out, expected, {.error = 2e-3, .outliers = 0.02});
}

const Family family{
    {"mandelbrot", mandelbrot},
    {"raymarch", raymarch},
};

}  // namespace
}  // namespace weft
