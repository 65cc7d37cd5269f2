// Draws a view on a device, a band of rows at a time.
#pragma once

#include <cstdint>
#include <vector>

#include "common/device.hpp"
#include "fractal/view.hpp"

namespace weft::fractal {

class Renderer {
 public:
  Renderer(const OpenDevice& device, const View& view);

  /// How many rows suit one launch: enough to fill the device, and few enough to show progress.
  std::uint32_t band_rows() const { return band_rows_; }

  /// Starts on at most band_rows() rows, and returns at once. Rows past the bottom are left out.
  void start(std::uint32_t first_row, std::uint32_t rows);
  /// Waits for those rows and returns their pixels.
  std::vector<std::uint8_t> finish();

 private:
  cl::Buffer upload_reals(const std::vector<double>& values) const;

  const OpenDevice& device_;
  View view_;
  std::uint32_t band_rows_;
  std::uint32_t started_rows_ = 0;
  cl::Kernel kernel_;
  cl::Buffer band_;
  cl::Buffer columns_;
  cl::Buffer rows_;
  cl::Buffer orbits_;
  cl::Buffer palette_;
};

}  // namespace weft::fractal
