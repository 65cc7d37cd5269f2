// Where a traced run spent its time.
#pragma once

#include <span>
#include <string>

#include "tools/weft/trace/entries.hpp"

namespace weft {

/// Tables of kernels, other commands and build steps, each with the most costly first.
std::string summarize(std::span<const Entry> entries);

}  // namespace weft
