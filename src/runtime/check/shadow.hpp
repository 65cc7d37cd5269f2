// Remembers who last touched each granule of a block of memory.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "runtime/check/touch.hpp"
#include "support/pages.hpp"

namespace weft::check {

/// Threads share a global block's shadow with no lock. Two that meet at a granule in the same
/// instant may miss each other, but each record is whole, so neither finds a race that is not
/// there.
class Shadow {
 public:
  /// An element for each granule. Three arrays, so that memory that is only written costs nothing
  /// for its readers.
  struct Records {
    std::atomic<Touch>* writes;                 ///< The latest plain write.
    std::array<std::atomic<Touch>, 2>* others;  ///< Reads and atomics, unordered with each other.
    std::atomic<std::uint32_t>* values;         ///< A hash of the latest; zero if there is none.
    unsigned granule_bits;
  };

  /// Throws CL_OUT_OF_HOST_MEMORY.
  Shadow(std::uint64_t bytes, std::uint32_t granule);

  const Records& records() const { return records_; }

  /// Forgets everything, for the next group.
  void clear();

 private:
  Pages memory_;
  Records records_;
};

}  // namespace weft::check
