// Image filters and video, mostly on bytes.
#include <algorithm>
#include <cmath>

#include "bench.hpp"

namespace weft {
namespace {

void sobel_uchar(Bench& bench) {
  const int n = 2048 * bench.side;
  const auto in = noise<cl_uchar>(n * n, 0, 64);
  const auto out = bench.zeros<cl_uchar>(n * n);
  bench.measure("sobel_uchar", {{n, n}, {16, 16}}, bench.upload(in), out, n);
  bench.check(out, [&](int i) {
    if (i % n == 0 || i / n == 0 || i % n == n - 1 || i / n == n - 1) return 0;
    int across = 0, down = 0;
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) {
        across += dx * (2 - dy * dy) * in[i + dy * n + dx];
        down += dy * (2 - dx * dx) * in[i + dy * n + dx];
      }
    }
    return std::min(255, std::abs(across) + std::abs(down));
  });
}

void blur_uchar4(Bench& bench) {
  const int n = 1024 * bench.side, radius = 2, width = 2 * radius + 1;
  const auto in = noise<cl_uchar>(4 * n * n, 0, 256);
  const auto weights = noise<float>(width * width, 0.02, 0.06, 2);
  const auto out = bench.zeros<cl_uchar>(4 * n * n);
  bench.measure("blur_uchar4", {{n, n}, {16, 16}}, bench.upload(in), bench.upload(weights), out, n,
                radius);
  const auto expected = [&](int i) {
    double sum = 0;
    for (int k = 0; k < width * width; ++k) {
      const int x = std::clamp(i / 4 % n + k % width - radius, 0, n - 1);
      const int y = std::clamp(i / 4 / n + k / width - radius, 0, n - 1);
      sum += weights[k] * in[4 * (y * n + x) + i % 4];
    }
    return std::min(std::rint(sum), 255.0);
  };
  bench.check(out, expected, {.outliers = 0.005});
}

void median_uchar4(Bench& bench) {
  const int n = 1536 * bench.side, pitch = n + 2;
  const auto in = noise<cl_uchar>(4 * pitch * pitch, 0, 256);
  const auto out = bench.zeros<cl_uchar>(4 * n * n);
  bench.measure("median_uchar4", {{n, n}, {16, 16}}, bench.upload(in), out);
  bench.check(out, [&](int i) {
    std::vector<int> window(9);
    for (int k = 0; k < 9; ++k) {
      window[k] = in[4 * ((i / 4 / n + k / 3) * pitch + i / 4 % n + k % 3) + i % 4];
    }
    std::sort(window.begin(), window.end());
    return window[4];
  });
}

void bilateral(Bench& bench) {
  const int n = 512 * bench.side;
  const auto in = noise<float>(n * n, 0, 1);
  const auto out = bench.zeros<float>(n * n);
  bench.measure("bilateral", {{n, n}, {16, 16}}, bench.upload(in), out, n);
  const auto expected = [&](int i) {
    const int column = i % n, row = i / n;
    double sum = 0, total = 0;
    for (int y = std::max(row - 3, 0); y <= std::min(row + 3, n - 1); ++y) {
      for (int x = std::max(column - 3, 0); x <= std::min(column + 3, n - 1); ++x) {
        const double apart = std::hypot(x - column, y - row), change = in[y * n + x] - in[i];
        const double weight = std::exp(-apart * apart / 8 - 10 * change * change);
        sum += weight * in[y * n + x];
        total += weight;
      }
    }
    return sum / total;
  };
  bench.check(out, expected, {1e-4});
}

void tone_map_float4(Bench& bench) {
  const int n = (1 << 20) * bench.scale;
  const auto in = noise<float>(4 * n, 0, 2);
  const auto out = bench.zeros<cl_uchar>(4 * n);
  bench.measure("tone_map_float4", {{n}}, bench.upload(in), out, 2.2f);
  const auto expected = [&](int i) {
    const float* pixel = &in[i - i % 4];
    const double luminance = 0.2126 * pixel[0] + 0.7152 * pixel[1] + 0.0722 * pixel[2];
    const double level = i % 4 == 3 ? in[i] : std::pow(in[i] / (1 + luminance), 1 / 2.2);
    return std::min(std::round(255 * level), 255.0);
  };
  bench.check(out, expected, {.outliers = 0.005});
}

void yuv_to_rgb(Bench& bench) {
  const int n = 2048 * bench.side;
  const auto luma = noise<cl_uchar>(n * n, 0, 256), chroma = noise<cl_uchar>(n * n / 2, 0, 256, 2);
  const auto out = bench.zeros<cl_uchar>(3 * n * n);
  bench.measure("yuv_to_rgb", {{n, n}}, bench.upload(luma), bench.upload(chroma), out, n);
  bench.check(out, [&](int i) {
    const int pixel = i / 3, pair = pixel / n / 2 * n + pixel % n / 2 * 2;
    const int u = chroma[pair] - 128, v = chroma[pair + 1] - 128;
    const int tint[] = {409 * v, -100 * u - 208 * v, 516 * u};
    return std::clamp((298 * (luma[pixel] - 16) + 128 + tint[i % 3]) >> 8, 0, 255);
  });
}

void block_matching(Bench& bench) {
  const int blocks = 48 * bench.side, pitch = 8 * blocks + 16, n = 16 * blocks;
  const auto frame = noise<cl_uchar>(pitch * pitch, 0, 256),
             reference = noise<cl_uchar>(pitch * pitch, 0, 256, 2);
  const auto out = bench.zeros<cl_ushort>(n * n);
  bench.measure("block_matching", {{n, n}, {16, 16}}, bench.upload(frame), bench.upload(reference),
                out, pitch);
  bench.check(out, [&](int i) {
    const int x = i % n, y = i / n, shift = y % 16 * pitch + x % 16;
    int sum = 0;
    for (int k = 0; k < 64; ++k) {
      const int pixel = (y / 16 * 8 + k / 8) * pitch + x / 16 * 8 + k % 8;
      sum += std::abs(frame[pixel] - reference[pixel + shift]);
    }
    return sum;
  });
}

void image_resample(Bench& bench) {
  bench.require_images();
  const int n = 1024 * bench.side;
  auto texels = noise<cl_uchar>(4 * n * n, 0, 256);
  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE2D};
  shape.image_width = shape.image_height = n;
  cl_int status = CL_SUCCESS;
  cl_mem image = clCreateImage(bench.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format,
                               &shape, texels.data(), &status);
  require_success(status, "clCreateImage");
  const auto out = bench.zeros<float>(4 * n * n);
  bench.measure("image_resample", {{n, n}}, image, out);
  const auto edge = [&](int coordinate) { return std::clamp(coordinate, 0, n - 1); };
  const auto expected = [&](int i) {
    const int x = i / 4 % n, y = i / 4 / n;
    const double u = 0.75 * x + 0.125 * y - 0.5, v = 0.875 * y - 0.5;
    double sum = 0;
    for (const double row : {std::floor(v), std::floor(v) + 1}) {
      for (const double column : {std::floor(u), std::floor(u) + 1}) {
        const double weight = (1 - std::abs(u - column)) * (1 - std::abs(v - row));
        sum += weight * texels[4 * (edge(row) * n + edge(column)) + i % 4];
      }
    }
    return sum / 255;
  };
  bench.check(out, expected, {1e-2});
}

const Family family{
    {"sobel_uchar", sobel_uchar},         {"blur_uchar4", blur_uchar4},
    {"median_uchar4", median_uchar4},     {"bilateral", bilateral},
    {"tone_map_float4", tone_map_float4}, {"yuv_to_rgb", yuv_to_rgb},
    {"block_matching", block_matching},   {"image_resample", image_resample},
};

}  // namespace
}  // namespace weft
