// Kernels that run at the speed of memory or of the multipliers.
#include <algorithm>
#include <numeric>

#include "bench.hpp"

namespace weft {
namespace {

void triad(Bench& bench) {
  const int n = (1 << 23) * bench.side;
  const auto x = noise<float>(n, -1, 1), y = noise<float>(n, -1, 1, 2);
  const auto out = bench.zeros<float>(n);
  bench.measure("triad", {{n}, {128}}, bench.upload(x), bench.upload(y), out, 3.0f, n);
  bench.check(out, [&](int i) { return 3.0 * x[i] + y[i]; }, {1e-5});
}

void grid_stride(Bench& bench) {
  const int n = (1 << 23) * bench.side, items = 8192 * bench.scale;
  const auto x = noise<float>(n, -1, 1);
  const auto out = bench.zeros<float>(items);
  // A part of the range would still walk the whole array.
  const int length = n / std::max<int>(bench.part, 1);
  bench.measure("grid_stride", {{items}, {256}}, bench.upload(x), out, length);
  const auto expected = [&](int first) {
    double sum = 0;
    for (int i = first; i < n; i += items) sum += x[i] * x[i];
    return sum;
  };
  bench.check(out, expected, {1e-4});
}

void common_float3(Bench& bench) {
  const int n = (1 << 14) * bench.scale * bench.scale;
  const auto x = noise<float>(3 * n, -2, 2), y = noise<float>(n, -1, 1, 2);
  const auto out = bench.zeros<float>(3 * n);
  bench.measure("common_float3", {{n}}, bench.upload(x), bench.upload(y), out);
  const auto expected = [&](int i) {
    const double t = std::clamp((x[i] + 1.0) / 2, 0.0, 1.0);
    return 0.75 * std::max(x[i], y[i / 3]) + 0.25 * t * t * (3 - 2 * t) + (x[i] >= y[i / 3]);
  };
  bench.check(out, expected, {1e-4});
}

void stream_float16(Bench& bench) {
  const int items = (1 << 16) * bench.scale, group = 256;
  const auto x = noise<float>(items * 8 * 16, 0, 1);
  const auto out = bench.zeros<float>(items);
  bench.measure("stream_float16", {{items}, {group}}, bench.upload(x), out);
  const auto expected = [&](int item) {
    double sum = 0;
    for (int k = 0; k < 8; ++k) {
      const float* vector = &x[16 * ((item / group * 8 + k) * group + item % group)];
      sum = std::accumulate(vector, vector + 16, sum);
    }
    return sum;
  };
  bench.check(out, expected, {1e-5});
}

/// The same arithmetic, whatever the width of the vectors that it is written in.
void time_peak(Bench& bench, const std::string& type, int width) {
  const int n = (1 << 19) * bench.scale, rounds = 128;
  const auto x = noise<float>(n, -0.99, 0.99);
  const auto out = bench.zeros<float>(n);
  cl_kernel kernel = bench.build("peak", "-DT=" + type);
  bench.bind(kernel, bench.upload(x), out, rounds);
  bench.time([&] { bench.launch(kernel, {{n / width}, {256}}); });
  const auto expected = [&](int i) {
    double y = 0.5;
    for (int round = 0; round < rounds; ++round) {
      for (const float term : {0.25f, -0.5f, 0.75f, x[i]}) y = y * x[i] + term;
    }
    return y;
  };
  bench.check(out, expected, {1e-4});
}

void peak_float(Bench& bench) { time_peak(bench, "float", 1); }
void peak_float4(Bench& bench) { time_peak(bench, "float4", 4); }
void peak_float16(Bench& bench) { time_peak(bench, "float16", 16); }

const Family family{
    {"triad", triad},
    {"grid_stride", grid_stride},
    {"common_float3", common_float3},
    {"stream_float16", stream_float16},
    {"peak_float", peak_float},
    {"peak_float4", peak_float4},
    {"peak_float16", peak_float16},
};

}  // namespace
}  // namespace weft
