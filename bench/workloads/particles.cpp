// Sums over bodies, atoms and samples, in the manner of Parboil.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "bench.hpp"

namespace weft {
namespace {

double square_distance(const float* a, const float* b) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) sum += (a[axis] - b[axis]) * (a[axis] - b[axis]);
  return sum;
}

void nbody(Bench& bench) {
  const int n = 4096 * bench.scale;
  const auto body = noise<float>(4 * n, 0, 1);
  const auto out = bench.zeros<float>(4 * n);
  bench.measure("nbody", {{n}, {64}}, bench.upload(body), out, n);
  const auto expected = [&](int i) {
    const int axis = i % 4;
    double sum = 0;
    for (int j = 0; j < n && axis < 3; ++j) {
      const double square = square_distance(&body[4 * j], &body[i - axis]) + 0.01;
      sum += (body[4 * j + axis] - body[i]) * body[4 * j + 3] / (square * std::sqrt(square));
    }
    return sum / n;
  };
  bench.check(out, expected, {1e-3});
}

void lennard_jones(Bench& bench) {
  const int n = (1 << 15) * bench.scale, count = 64;
  const float cutoff = 6;
  const auto position = noise<float>(4 * n, 0, 3);
  auto neighbours = noise<int>(n * count, 1, 512, 2);
  for (int i = 0; i < n * count; ++i) neighbours[i] = (i + neighbours[i]) % n;
  const auto out = bench.zeros<float>(4 * n);
  bench.measure("lennard_jones", {{n}, {128}}, bench.upload(position), bench.upload(neighbours),
                out, count, cutoff);
  const auto expected = [&](int i) {
    const int axis = i % 4;
    double sum = 0;
    for (int j = 0; j < count && axis < 3; ++j) {
      const float* other = &position[4 * neighbours[j * n + i / 4]];
      const double square = square_distance(&position[i - axis], other) + 0.5;
      const double strength = 1.5 * std::pow(square, -7) - 2 * std::pow(square, -4);
      if (square < cutoff) sum += (position[i] - other[axis]) * strength;
    }
    return sum;
  };
  bench.check(out, expected, {2e-3});
}

void coulomb(Bench& bench) {
  const int n = 256 * bench.side, count = 512;
  const float spacing = 1.0f / n;
  const auto atoms = noise<float>(4 * count, 0, 1);
  const auto out = bench.zeros<float>(n * n);
  bench.measure("coulomb", {{n, n}, {16, 8}}, bench.upload(atoms), out, count, spacing);
  const auto expected = [&](int i) {
    const int x = i % n, y = i / n;
    const float point[] = {spacing * x, spacing * y, -0.1f};
    double sum = 0;
    for (int k = 0; k < count; ++k) {
      const double square = square_distance(&atoms[4 * k], point);
      if (square < 1) sum += atoms[4 * k + 3] / std::sqrt(square) * std::pow(1 - square, 2);
    }
    return sum;
  };
  bench.check(out, expected, {1e-4});
}

void mri(Bench& bench) {
  const int n = (1 << 14) * bench.scale, count = 512;
  const auto samples = noise<float>(4 * count, -1, 1);
  const auto x = noise<float>(n, -8, 8, 2), y = noise<float>(n, -8, 8, 3),
             z = noise<float>(n, -8, 8, 4);
  const auto out = bench.zeros<float>(2 * n);
  bench.measure("mri", {{n}, {256}}, bench.upload(samples), bench.upload(x), bench.upload(y),
                bench.upload(z), out, count);
  const auto expected = [&](int i) {
    double sum = 0;
    for (int k = 0; k < count; ++k) {
      const float* sample = &samples[4 * k];
      const double turns = sample[0] * x[i / 2] + sample[1] * y[i / 2] + sample[2] * z[i / 2];
      const double phase = 2 * std::numbers::pi * turns;
      sum += sample[3] * (i % 2 ? std::sin(phase) : std::cos(phase));
    }
    return sum;
  };
  bench.check(out, expected, {2e-3});
}

const Family family{
    {"nbody", nbody},
    {"lennard_jones", lennard_jones},
    {"coulomb", coulomb},
    {"mri", mri},
};

}  // namespace
}  // namespace weft
