// Layers of neural networks.
#include <algorithm>
#include <cmath>

#include "bench.hpp"

namespace weft {
namespace {

void convolution(Bench& bench) {
  const int n = 56 * bench.side, pitch = n + 2, channels = 32, filters = 64, taps = 9 * channels;
  const auto in = noise<float>(channels * pitch * pitch, -1, 1),
             weights = noise<float>(filters * taps, -1, 1, 2);
  const auto out = bench.zeros<float>(filters * n * n);
  bench.measure("convolution", {{n, n, filters}, {8, 8, 1}}, bench.upload(in),
                bench.upload(weights), out, n, channels);
  const auto expected = [&](int i) {
    const int x = i % n, y = i / n % n, filter = i / n / n;
    double sum = 0;
    for (int k = 0; k < taps; ++k) {
      sum += in[(k / 9 * pitch + y + k / 3 % 3) * pitch + x + k % 3] * weights[filter * taps + k];
    }
    return std::max(sum, 0.0);
  };
  bench.check(out, expected, {1e-4});
}

void softmax(Bench& bench) {
  const int rows = 2048 * bench.scale, width = 1000;
  const auto in = noise<float>(rows * width, -4, 4);
  const auto out = bench.zeros<float>(rows * width);
  bench.measure("softmax", {{rows * 128}, {128}}, bench.upload(in), out, width);
  const auto expected = [&](int i) {
    double sum = 0;
    for (int k = 0; k < width; ++k) sum += std::exp(in[i - i % width + k]);
    return std::exp(in[i]) / sum;
  };
  bench.check(out, expected, {1e-7});
}

void gelu_float4(Bench& bench) {
  const int width = 3072, n = width * 512 * bench.scale;
  const auto in = noise<float>(n, -4, 4), bias = noise<float>(width, -1, 1, 2);
  const auto out = bench.zeros<float>(n);
  bench.measure("gelu_float4", {{n / 4}, {256}}, bench.upload(in), bench.upload(bias), out,
                width / 4);
  const auto expected = [&](int i) {
    const double x = in[i] + bias[i % width];
    return 0.5 * x * (1 + std::tanh(0.7978846 * (x + 0.044715 * x * x * x)));
  };
  bench.check(out, expected, {1e-5});
}

void quantized_matvec(Bench& bench) {
  const int rows = 4096 * bench.scale, width = 4096;
  const auto weights = noise<cl_char>(rows * width, -127, 128);
  const auto scales = noise<float>(rows * width / 32, 0, 0.01, 2),
             x = noise<float>(width, -1, 1, 3);
  const auto out = bench.zeros<float>(rows);
  bench.measure("quantized_matvec", {{rows * 32}, {32}}, bench.upload(weights),
                bench.upload(scales), bench.upload(x), out, width);
  const auto expected = [&](int row) {
    double sum = 0;
    for (int k = 0; k < width; ++k) {
      sum += scales[(row * width + k) / 32] * weights[row * width + k] * x[k];
    }
    return sum;
  };
  bench.check(out, expected, {1e-3});
}

const Family family{
    {"convolution", convolution},
    {"softmax", softmax},
    {"gelu_float4", gelu_float4},
    {"quantized_matvec", quantized_matvec},
};

}  // namespace
}  // namespace weft
