// A fast 128-bit hash, for the cache's keys and for checksums. It is not cryptographic.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace weft {

struct Digest {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  auto operator<=>(const Digest&) const = default;
};

Digest hash(std::string_view bytes);

/// 32 hexadecimal digits.
std::string to_hex(const Digest& digest);

}  // namespace weft
