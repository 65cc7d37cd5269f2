// Reads the short texts in /proc and /sys, whose sizes are not known beforehand.
#pragma once

#include <string>

namespace weft::cpu {

/// The first 4 KiB of the file. Empty if it cannot be read.
std::string read_system_file(const std::string& path);

}  // namespace weft::cpu
