// The one clock: of profiling, traces and the timing of variants.
#pragma once

#include <cstdint>
#include <ctime>

namespace weft {

inline std::uint64_t nanoseconds_now() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<std::uint64_t>(now.tv_sec) * 1'000'000'000 + now.tv_nsec;
}

}  // namespace weft
