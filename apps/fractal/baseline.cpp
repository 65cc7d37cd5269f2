// weft-fractal's default picture from a plain C++ loop on every core, built with -O3 -march=native.
// It writes the same PGM to stdout, so that the two programs can be timed side by side.
//
// Usage: fractal-baseline [SIZE [ITERATIONS]]
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

namespace {

std::uint8_t shade(float real, float imaginary, std::uint32_t limit) {
  float x = 0;
  float y = 0;
  std::uint32_t steps = 0;
  while (steps < limit && x * x + y * y <= 4) {
    const float next_x = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next_x;
    ++steps;
  }
  return std::uint64_t{steps} * 255 / limit;
}

}  // namespace

int main(int argc, char** argv) {
  const int size = argc > 1 ? std::atoi(argv[1]) : 1024;
  const int limit = argc > 2 ? std::atoi(argv[2]) : 102400;
  if (size < 1 || size > 32768 || limit < 1) {
    std::fputs("Usage: fractal-baseline [SIZE up to 32768 [ITERATIONS]]\n", stderr);
    return 2;
  }

  std::vector<std::uint8_t> pixels(std::size_t(size) * size);
  std::atomic<int> next_row = 0;
  const auto draw_rows = [&] {
    for (int y = next_row++; y < size; y = next_row++) {
      for (int x = 0; x < size; ++x) {
        pixels[y * size + x] = shade(-2.5 + 3.5 * x / size, -1.75 + 3.5 * y / size, limit);
      }
    }
  };
  std::vector<std::jthread> threads;
  while (threads.size() < std::thread::hardware_concurrency()) {
    threads.emplace_back(draw_rows);
  }
  threads.clear();

  std::printf("P5\n%d %d\n255\n", size, size);
  return std::fwrite(pixels.data(), 1, pixels.size(), stdout) == pixels.size() ? 0 : 1;
}
