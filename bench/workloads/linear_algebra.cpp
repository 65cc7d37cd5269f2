// Dense and sparse products, several of them written as PolyBench writes its kernels.
#include "bench.hpp"

namespace weft {
namespace {

double dot(const float* a, int a_stride, const float* b, int b_stride, int count) {
  double sum = 0;
  for (int k = 0; k < count; ++k) sum += a[k * a_stride] * b[k * b_stride];
  return sum;
}

/// Each work-item computes a square of results, `block` on a side.
void time_product(Bench& bench, const std::string& kernel, int block) {
  const int n = 640 * bench.side;
  const auto a = noise<float>(n * n, -1, 1), b = noise<float>(n * n, -1, 1, 2);
  const auto out = bench.zeros<float>(n * n);
  bench.measure(kernel, {{n / block, n / block}, {16, 16}}, bench.upload(a), bench.upload(b), out,
                n);
  bench.check(out, [&](int i) { return dot(&a[i - i % n], 1, &b[i % n], n, n); }, {1e-3});
}

void matmul_naive(Bench& bench) { time_product(bench, "matmul_naive", 1); }
void matmul_tiled(Bench& bench) { time_product(bench, "matmul_tiled", 1); }
void gemm_float4(Bench& bench) { time_product(bench, "gemm_float4", 4); }

void matvec_rows(Bench& bench) {
  const int n = 2048 * bench.side;
  const auto a = noise<float>(n * n, -1, 1), b = noise<float>(n * n, -1, 1, 2);
  const auto x = noise<float>(n, -1, 1, 3);
  const auto out = bench.zeros<float>(n);
  bench.measure("matvec_rows", {{n}, {256}}, bench.upload(a), bench.upload(b), bench.upload(x), out,
                n);
  const auto expected = [&](int i) {
    return dot(&a[i * n], 1, x.data(), 1, n) + 2 * dot(&b[i * n], 1, x.data(), 1, n);
  };
  bench.check(out, expected, {1e-3});
}

void matvec_columns(Bench& bench) {
  const int n = 2048 * bench.side;
  const auto a = noise<float>(n * n, -1, 1), x = noise<float>(n, -1, 1, 2);
  const auto out = bench.zeros<float>(n);
  bench.measure("matvec_columns", {{n}, {256}}, bench.upload(a), bench.upload(x), out, n);
  bench.check(out, [&](int i) { return dot(&a[i], n, x.data(), 1, n); }, {1e-3});
}

void rank_update(Bench& bench) {
  const int n = 384 * bench.side;
  const auto a = noise<float>(n * n, -1, 1);
  const auto out = bench.zeros<float>(n * n);
  bench.measure("rank_update", {{n, n}, {32, 8}}, bench.upload(a), out, 1.5f, n);
  bench.check(out, [&](int i) { return 1.5 * dot(&a[i - i % n], 1, &a[i % n * n], 1, n); }, {1e-3});
}

void covariance(Bench& bench) {
  const int n = 512 * bench.side, samples = 256;
  const auto data = noise<float>(n * samples, -1, 1);
  const auto out = bench.zeros<float>(n * n);
  bench.measure("covariance", {{n}, {64}}, bench.upload(data), out, n, samples);
  bench.check(out, [&](int i) { return dot(&data[i / n], n, &data[i % n], n, samples); }, {1e-3});
}

void spmv(Bench& bench) {
  const int rows = (1 << 17) * bench.scale;
  std::vector<int> start{0};
  for (const int length : noise<int>(rows, 4, 28, 3)) start.push_back(start.back() + length);
  auto column = noise<int>(start.back(), 0, 4096, 4);
  for (int row = 0; row < rows; ++row) {
    for (int k = start[row]; k < start[row + 1]; ++k) column[k] = (row + column[k]) % rows;
  }
  const auto value = noise<float>(column.size(), -1, 1), x = noise<float>(rows, -1, 1, 2);
  const auto out = bench.zeros<float>(rows);
  bench.measure("spmv", {{rows}}, bench.upload(start), bench.upload(column), bench.upload(value),
                bench.upload(x), out);
  const auto expected = [&](int row) {
    double sum = 0;
    for (int k = start[row]; k < start[row + 1]; ++k) sum += value[k] * x[column[k]];
    return sum;
  };
  bench.check(out, expected, {1e-4});
}

const Family family{
    {"matmul_naive", matmul_naive},     {"matmul_tiled", matmul_tiled},
    {"gemm_float4", gemm_float4},       {"matvec_rows", matvec_rows},
    {"matvec_columns", matvec_columns}, {"rank_update", rank_update},
    {"covariance", covariance},         {"spmv", spmv},
};

}  // namespace
}  // namespace weft
