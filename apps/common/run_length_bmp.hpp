// BMP files with run-length encoding, which editors offer for pictures with a palette, and which
// stb_image does not read.
#pragma once

#include <string_view>

#include "common/picture.hpp"

namespace weft {

bool is_run_length_bmp(std::string_view file);

/// Throws std::runtime_error with the cause, but not the file's name.
Picture decode_run_length_bmp(std::string_view file);

}  // namespace weft
