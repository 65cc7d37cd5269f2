#include "fractal/palette.hpp"

#include <array>
#include <cmath>
#include <cstdint>

namespace weft::fractal {
namespace {

constexpr int stop_count = 6;

struct Palette {
  const char* name;
  /// Evenly spaced round the cycle, as 0xRRGGBB.
  std::array<std::uint32_t, stop_count> stops;
};

constexpr Palette palettes[] = {
    {"ember", {0x07041c, 0x4a1060, 0xc2354a, 0xff9a2e, 0xfff4d6, 0x2a6f97}},
    {"ocean", {0x020a24, 0x0b3c8a, 0x2ea3d8, 0xf2fbff, 0xffb43a, 0x5a2210}},
    {"moss", {0x06130d, 0x1c5238, 0x7fb24a, 0xf6f1c4, 0xc4803a, 0x3d2418}},
    {"orchid", {0x0d0420, 0x4b2a9c, 0xd65db1, 0xffe3ee, 0x62d2d0, 0x14456b}},
    {"ink", {0x08080a, 0x44464e, 0xb4b4b4, 0xfffdf6, 0xa8a49c, 0x3c3a38}},
};

float channel(std::uint32_t colour, int index) {
  return (colour >> (16 - 8 * index) & 255) / 255.f;
}

void append_colour(const Palette& palette, float position, std::vector<float>& table) {
  const int stop = static_cast<int>(position);
  for (int index = 0; index < 3; ++index) {
    const float from = channel(palette.stops[stop], index);
    const float to = channel(palette.stops[(stop + 1) % stop_count], index);
    table.push_back(std::pow(std::lerp(from, to, position - stop), 2.2f));
  }
}

}  // namespace

std::vector<std::string> palette_names() {
  std::vector<std::string> names;
  for (const Palette& palette : palettes) {
    names.emplace_back(palette.name);
  }
  return names;
}

std::vector<float> palette_table(const std::string& name) {
  std::vector<float> table;
  for (const Palette& palette : palettes) {
    for (int colour = 0; palette.name == name && colour < palette_colours; ++colour) {
      append_colour(palette, static_cast<float>(colour) * stop_count / palette_colours, table);
    }
  }
  return table;
}

}  // namespace weft::fractal
