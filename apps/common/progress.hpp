// A progress bar on stderr, drawn only if that is a terminal.
#pragma once

#include <cstdint>

namespace weft {

class Progress {
 public:
  explicit Progress(std::uint64_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  /// Erases the bar.
  ~Progress();

  void advance(std::uint64_t amount);

 private:
  std::uint64_t total_;
  std::uint64_t done_ = 0;
  int shown_percent_ = -1;
  bool visible_;
};

}  // namespace weft
