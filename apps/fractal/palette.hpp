// The colour schemes.
#pragma once

#include <string>
#include <vector>

namespace weft::fractal {

constexpr int palette_colours = 1024;

std::vector<std::string> palette_names();

/// A cycle of `palette_colours` colours, as red, green and blue in linear light.
/// Empty for an unknown name.
std::vector<float> palette_table(const std::string& name);

}  // namespace weft::fractal
