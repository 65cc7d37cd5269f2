// What to draw.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "common/command_line.hpp"
#include "common/picture.hpp"

namespace weft::fractal {

/// A complex number as the user wrote it: a deep zoom needs more digits than a double holds.
struct Point {
  std::string real;
  std::string imaginary;
};

enum class Precision { single, twice, perturbation };

struct View {
  Extent extent{1024, 1024};
  std::uint64_t iterations = 102400;
  std::optional<Point> chosen_centre;
  double zoom = 1;
  /// The constant of a Julia set. Without one, the picture is of the Mandelbrot set.
  std::optional<Point> julia;
  std::string palette = "counts";
  double density = 1;
  /// Samples along each side of a pixel.
  std::uint64_t supersample = 1;
  std::string chosen_precision = "auto";

  void add_options(Command& command);

  Point centre() const;
  bool is_coloured() const { return palette != "counts"; }
  int channels() const { return is_coloured() ? 3 : 1; }
  /// The distance between pixels. At zoom 1 the shorter side spans 3.5.
  double pixel_size() const;
  /// The user's choice, or else the cheapest that tells neighbouring samples well apart.
  Precision precision() const;
};

}  // namespace weft::fractal
