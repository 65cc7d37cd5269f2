// A hash for the path of each launch, where a collision costs only time.
#pragma once

#include <bit>
#include <cstdint>

namespace weft {

class QuickHash {
 public:
  void add(std::uint64_t word) { value_ = (std::rotl(value_, 23) + word + 1) * golden_ratio; }
  std::uint64_t value() const { return value_; }

 private:
  static constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  std::uint64_t value_ = 0;
};

}  // namespace weft
