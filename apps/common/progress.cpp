#include "common/progress.hpp"

#include <unistd.h>

#include <cstdio>
#include <string>

namespace weft {

Progress::Progress(std::uint64_t total) : total_(total), visible_(isatty(STDERR_FILENO) != 0) {
  advance(0);
}

Progress::~Progress() {
  if (visible_) {
    std::fputs("\r\033[K", stderr);
  }
}

void Progress::advance(std::uint64_t amount) {
  done_ += amount;
  const int percent = static_cast<int>(100 * done_ / total_);
  if (visible_ && percent != shown_percent_) {
    std::fprintf(stderr, "\r[%-50s] %3d%%", std::string(percent / 2, '#').c_str(), percent);
    shown_percent_ = percent;
  }
}

}  // namespace weft
