// Work-items that cooperate through local memory and barriers.
#include <algorithm>
#include <complex>
#include <numbers>
#include <numeric>

#include "bench.hpp"

namespace weft {
namespace {

constexpr int group = 256;

void reduce(Bench& bench) {
  const int n = (1 << 22) * bench.scale;
  const auto x = noise<float>(n, 0, 1);
  const auto out = bench.zeros<float>(n / group);
  bench.measure("reduce", {{n}, {group}}, bench.upload(x), out);
  const auto expected = [&](int i) {
    return std::accumulate(&x[i * group], &x[i * group] + group, 0.0);
  };
  bench.check(out, expected, {1e-5});
}

void scan(Bench& bench) {
  const int n = (1 << 21) * bench.scale;
  const auto x = noise<int>(n, 0, 100);
  const auto out = bench.zeros<int>(n);
  bench.measure("scan", {{n}, {group}}, bench.upload(x), out);
  bench.check(out, [&](int i) { return std::accumulate(&x[i - i % group], &x[i] + 1, 0); });
}

void bitonic(Bench& bench) {
  const int n = (1 << 20) * bench.scale;
  const auto x = noise<cl_uint>(n, 0, 1e9);
  const auto out = bench.zeros<cl_uint>(n);
  bench.measure("bitonic", {{n}, {group}}, bench.upload(x), out);
  bench.check(out, [&](int i) {
    std::vector<cl_uint> keys(&x[i - i % group], &x[i - i % group] + group);
    std::sort(keys.begin(), keys.end());
    return keys[i % group];
  });
}

void histogram(Bench& bench) {
  const int groups = 512 * bench.scale, chunk = group * 32;
  const auto x = noise<cl_uchar>(groups * chunk, 0, 256);
  const auto out = bench.zeros<cl_uint>(groups * group);
  bench.measure("histogram", {{groups * group}, {group}}, bench.upload(x), out);
  bench.check(out, [&](int i) {
    const cl_uchar* first = &x[i / group * chunk];
    return std::count(first, first + chunk, i % group);
  });
}

void transpose(Bench& bench) {
  const int n = 2000 * bench.side;
  const auto x = noise<float>(n * n, 0, 1);
  const auto out = bench.zeros<float>(n * n);
  bench.measure("transpose", {{n, n}, {16, 16}}, bench.upload(x), out, n);
  bench.check(out, [&](int i) { return x[i % n * n + i / n]; });
}

void fft_local(Bench& bench) {
  const int n = 512, count = n * 2048 * bench.scale;
  const auto in = noise<float>(2 * count, -1, 1);
  const auto out = bench.zeros<float>(2 * count);
  bench.measure("fft_local", {{count / 2}, {group}}, bench.upload(in), out);
  const auto expected = [&](int i) {
    const float* signal = &in[i - i % (2 * n)];
    const int frequency = i / 2 % n;
    std::complex<double> sum;
    for (int j = 0; j < n; ++j) {
      const std::complex<double> sample(signal[2 * j], signal[2 * j + 1]);
      sum += sample * std::polar(1.0, -2 * std::numbers::pi * j * frequency / n);
    }
    return i % 2 ? sum.imag() : sum.real();
  };
  bench.check(out, expected, {1e-3});
}

const Family family{
    {"reduce", reduce},       {"scan", scan},           {"bitonic", bitonic},
    {"histogram", histogram}, {"transpose", transpose}, {"fft_local", fft_local},
};

}  // namespace
}  // namespace weft
