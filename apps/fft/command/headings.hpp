// Tells a table's titles and header from its data.
#pragma once

#include <cstddef>

#include "fft/command/text_table.hpp"

namespace weft::fft {

/// How many rows are titles and headers. A row that may be damaged data is not one of them, so that
/// it is refused and not dropped.
std::size_t count_headings(Rows rows);

}  // namespace weft::fft
