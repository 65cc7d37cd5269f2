// Runs a program on Weft while the library keeps a journal of it.
#pragma once

#include <string>
#include <vector>

#include "support/settings.hpp"

namespace weft {

/// As exec takes it. It points into `words`.
std::vector<char*> argument_vector(const std::vector<std::string>& words);

struct WatchedRun {
  int status = 0;  ///< As a shell reports it: 128 more than a signal's number.
  std::string journal;
};

/// The setting `journal` names a temporary file to the program and its children. An interrupt from
/// the terminal ends the program and not the caller, which can then tell what it has seen.
WatchedRun run_watched(const std::vector<std::string>& words, Setting journal);

}  // namespace weft
