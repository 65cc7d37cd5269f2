// Pricing, which spends its time in the math library.
#include <cmath>
#include <numbers>

#include "bench.hpp"

namespace weft {
namespace {

void black_scholes(Bench& bench) {
  const int n = (1 << 21) * bench.scale;
  const float rate = 0.02f, sigma = 0.3f;
  const auto spot = noise<float>(n, 5, 30), strike = noise<float>(n, 1, 100, 2);
  const auto years = noise<float>(n, 0.25, 10, 3);
  const auto out = bench.zeros<float>(n);
  bench.measure("black_scholes", {{n}}, bench.upload(spot), bench.upload(strike),
                bench.upload(years), out, rate, sigma);
  const auto normal = [](double x) { return 0.5 * std::erfc(-x / std::numbers::sqrt2); };
  const auto expected = [&](int i) {
    const double spread = sigma * std::sqrt(years[i]);
    const double d = (std::log(spot[i] / strike[i]) + rate * years[i]) / spread + spread / 2;
    return spot[i] * normal(d) - strike[i] * std::exp(-rate * years[i]) * normal(d - spread);
  };
  bench.check(out, expected, {1e-4});
}

void monte_carlo_double(Bench& bench) {
  bench.require_double();
  const int n = (1 << 15) * bench.scale, steps = 64;
  const auto out = bench.zeros<double>(n);
  bench.measure("monte_carlo_double", {{n}}, out, steps);
  const auto expected = [](std::uint64_t state) {
    const auto draw = [&] {
      state = state * 6364136223846793005 + 1442695040888963407;
      return ((state >> 11) + 1) * 0x1p-53;
    };
    double value = 1;
    for (int step = 0; step < steps; ++step) {
      const double radius = std::sqrt(-2 * std::log(draw()));
      value *= std::exp(0.01 * radius * std::cos(2 * std::numbers::pi * draw()));
    }
    return value;
  };
  bench.check(out, expected, {1e-12});
}

const Family family{
    {"black_scholes", black_scholes},
    {"monte_carlo_double", monte_carlo_double},
};

}  // namespace
}  // namespace weft
