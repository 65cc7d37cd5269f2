// An estimate of the vector registers that widened code needs.
#pragma once

#include "compiler/analysis/shapes.hpp"

namespace weft {

/// The most 32-bit varying values that are live at once, in the deepest loops if there are any.
unsigned register_pressure(const Shapes& shapes);

}  // namespace weft
