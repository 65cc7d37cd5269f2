// Stencils and simulations on regular grids, in the manner of Rodinia and Parboil.
#include <algorithm>
#include <array>

#include "bench.hpp"

namespace weft {
namespace {

/// A cell's four neighbours in a square grid. At an edge the cell stands in for the missing one.
std::array<int, 4> neighbours(int cell, int n) {
  const int x = cell % n, y = cell / n;
  return {x > 0 ? cell - 1 : cell, x < n - 1 ? cell + 1 : cell, y > 0 ? cell - n : cell,
          y < n - 1 ? cell + n : cell};
}

double laplacian(const Expected& field, int cell, int n) {
  double sum = 0;
  for (const int other : neighbours(cell, n)) sum += field(other) - field(cell);
  return sum;
}

void stencil(Bench& bench) {
  const int n = 2000 * bench.side;
  const auto in = noise<float>(n * n, 0, 1);
  const auto out = bench.zeros<float>(n * n);
  bench.measure("stencil", {{n, n}, {8, 8}}, bench.upload(in), out, n);
  const Expected field = [&](int cell) { return in[cell]; };
  bench.check(out, [&](int cell) { return in[cell] + 0.2 * laplacian(field, cell, n); }, {1e-5});
}

void hotspot(Bench& bench) {
  const int n = 1024 * bench.side, items = (n + 11) / 12 * 16;
  const auto power = noise<float>(n * n, 0, 1), heat = noise<float>(n * n, 20, 90, 2);
  const auto out = bench.zeros<float>(n * n);
  bench.measure("hotspot", {{items, items}, {16, 16}}, bench.upload(power), bench.upload(heat), out,
                n);
  const auto step = [&](const Expected& field) -> Expected {
    return [&power, field, n](int cell) {
      return field(cell) + 0.1 * (power[cell] + laplacian(field, cell, n));
    };
  };
  bench.check(out, step(step([&](int cell) { return heat[cell]; })), {1e-5});
}

void speckle(Bench& bench) {
  const int n = 1500 * bench.side;
  const float level = 0.05f;
  const auto image = noise<float>(n * n, 1, 2);
  const auto out = bench.zeros<float>(n * n);
  bench.measure("speckle", {{(n * n + 255) / 256 * 256}, {256}}, bench.upload(image), out, n, n,
                level);
  const auto expected = [&](int cell) {
    double squares = 0, sum = 0;
    for (const int other : neighbours(cell, n)) {
      const double change = image[other] / image[cell] - 1;
      squares += change * change;
      sum += change;
    }
    const double variation = (squares / 2 - sum * sum / 16) / ((1 + sum / 4) * (1 + sum / 4));
    return std::clamp(1 / (1 + (variation - level) / (level * (1 + level))), 0.0, 1.0);
  };
  bench.check(out, expected, {1e-4});
}

void heat_3d_double(Bench& bench) {
  bench.require_double();
  const int n = bench.side == 1 ? 128 : 384;
  const auto in = noise<double>(n * n * n, 0, 1);
  const auto out = bench.zeros<double>(n * n * n);
  bench.measure("heat_3d_double", {{n, n - 2, n - 2}, {64, 1, 1}}, bench.upload(in), out, n);
  const auto expected = [&](int cell) {
    double sum = 0.4 * in[cell];
    for (const int stride : {1, n, n * n}) {
      if (cell / stride % n == 0 || cell / stride % n == n - 1) return 0.0;
    }
    for (const int stride : {1, n, n * n}) sum += 0.1 * (in[cell - stride] + in[cell + stride]);
    return sum;
  };
  bench.check(out, expected, {1e-12});
}

void lattice_boltzmann(Bench& bench) {
  static constexpr int step_x[] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
  static constexpr int step_y[] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
  static constexpr int opposite[] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
  const int n = 640 * bench.side, cells = n * n;
  const auto in = noise<float>(9 * cells, 0.05, 0.2);
  const auto solid = noise<cl_uchar>(cells, 0, 1.05, 2);
  const auto out = bench.zeros<float>(9 * cells);
  bench.measure("lattice_boltzmann", {{n, n}, {64, 1}}, bench.upload(in), bench.upload(solid), out,
                n);
  const auto expected = [&](int i) {
    const int k = i / cells, x = i % n, y = i / n % n;
    double arriving[9], density = 0, u = 0, v = 0;
    for (int j = 0; j < 9; ++j) {
      arriving[j] = in[j * cells + (y - step_y[j] + n) % n * n + (x - step_x[j] + n) % n];
      density += arriving[j];
      u += step_x[j] * arriving[j];
      v += step_y[j] * arriving[j];
    }
    if (solid[i % cells]) return arriving[opposite[k]];
    const double weight = k == 0 ? 4.0 / 9 : k < 5 ? 1.0 / 9 : 1.0 / 36;
    const double along = 3 * (step_x[k] * u + step_y[k] * v);
    const double settled = density + along + (along * along - 3 * (u * u + v * v)) / (2 * density);
    return 1.2 * weight * settled - 0.2 * arriving[k];
  };
  bench.check(out, expected, {1e-5});
}

const Family family{
    {"stencil", stencil},
    {"hotspot", hotspot},
    {"speckle", speckle},
    {"heat_3d_double", heat_3d_double},
    {"lattice_boltzmann", lattice_boltzmann},
};

}  // namespace
}  // namespace weft
