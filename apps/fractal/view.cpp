#include "fractal/view.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "fractal/orbit.hpp"
#include "fractal/palette.hpp"

namespace weft::fractal {
namespace {

/// Beyond this, the distance between samples would leave the range of a double.
constexpr double deepest_zoom = 1e290;

Point parse_point(const std::string& text) {
  const std::size_t comma = text.find(',');
  if (comma == std::string::npos) {
    throw std::runtime_error("'" + text + "' is not a point: write it as RE,IM");
  }
  Point point{text.substr(0, comma), text.substr(comma + 1)};
  if (std::hypot(nearest_double(point.real), nearest_double(point.imaginary)) > 100) {
    throw std::runtime_error("'" + text + "' is over 100 from the origin, where nothing is to see");
  }
  return point;
}

double parse_zoom(const std::string& text) {
  const double zoom = parse_number(text);
  if (zoom < 0.01 || zoom > deepest_zoom) {
    throw std::runtime_error("'" + text + "' is not a magnification from 0.01 to 1e290" +
                             " (for a view 1e-100 wide, give 1e100)");
  }
  return zoom;
}

}  // namespace

void View::add_options(Command& command) {
  const auto set_extent = [this](const std::string& text) { extent = parse_extent(text); };
  const auto set_centre = [this](const std::string& text) { chosen_centre = parse_point(text); };
  const auto set_zoom = [this](const std::string& text) { zoom = parse_zoom(text); };
  const auto set_julia = [this](const std::string& text) { julia = parse_point(text); };
  std::vector<std::string> palettes = palette_names();
  palettes.insert(palettes.begin(), "counts");

  command.parsed("--size", "N|WxH", set_extent, "Pixels").default_text = "1024";
  command.count("--iterations", iterations, 1, 2'000'000'000, "The most steps for a point");
  command.parsed("--centre,--center", "RE,IM", set_centre, "The middle, to any number of digits");
  command.parsed("--zoom", "X", set_zoom, "Magnification, up to 1e290").default_text = "1";
  command.parsed("--julia", "RE,IM", set_julia, "Draw the Julia set of this constant");
  command.text("--palette", "NAME", palette, "Grey step counts, or smooth colours")
      .one_of(palettes);
  command.number("--density", density, "How quickly the colours repeat");
  command.count("--supersample", supersample, 1, 16, "Average N by N samples in each pixel");
  command.text("--precision", "NAME", chosen_precision, "The arithmetic")
      .one_of({"auto", "float", "double", "perturbation"});
}

Point View::centre() const { return chosen_centre.value_or(Point{julia ? "0" : "-0.75", "0"}); }

double View::pixel_size() const { return 3.5 / zoom / std::min(extent.width, extent.height); }

Precision View::precision() const {
  // Both limits keep samples about a hundred units in the last place apart.
  const double spacing = pixel_size() / static_cast<double>(supersample);
  const bool automatic = chosen_precision == "auto";
  if (chosen_precision == "float" || (automatic && spacing > 1e-5)) {
    return Precision::single;
  }
  if (chosen_precision == "double" || (automatic && spacing > 2e-14)) {
    return Precision::twice;
  }
  return Precision::perturbation;
}

}  // namespace weft::fractal
