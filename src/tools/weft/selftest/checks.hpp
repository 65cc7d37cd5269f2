// The checks of `weft selftest`. Each runs kernels and compares their results with the host's.
#pragma once

#include <string>

#include "common/device.hpp"

namespace weft {

/// Prints a line for each check and counts the failures.
struct Tally {
  int checks = 0;
  int failures = 0;

  /// `fault` says what went wrong, or is empty.
  void record(const std::string& check, const std::string& fault);
};

void check_group_sizes(const OpenDevice& device, Tally& tally);
void check_common_functions(const OpenDevice& device, Tally& tally);

}  // namespace weft
