// Remembers who last touched each granule of a block of memory.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "runtime/check/ordering.hpp"
#include "runtime/check/touch.hpp"
#include "support/pages.hpp"

namespace weft::check {

/// Threads share a global block's shadow with no lock. Two that meet at a granule in the same
/// instant may miss each other, but each record is whole, so neither finds a race that is not
/// there.
class Shadow {
 public:
  /// Throws CL_OUT_OF_HOST_MEMORY.
  Shadow(std::uint64_t bytes, std::uint32_t granule, bool is_local);

  /// Forgets everything, for the next group.
  void clear();

  struct Outcome {
    Touch rival{};  ///< An access that races with this one, if there is one.
    std::uint64_t granules_unwritten = 0;
    std::uint64_t granules = 0;
  };

  /// Records `touch` of `size` bytes. `value` is a hash of what a plain write stores, or zero.
  Outcome record(Touch touch, std::uint64_t offset, std::uint64_t size, std::uint32_t value,
                 const Ordering& ordering);

 private:
  Touch record_write(std::uint64_t index, Touch touch, std::uint32_t value,
                     const Ordering& ordering);
  Touch record_other(std::uint64_t index, Touch touch, const Ordering& ordering);

  unsigned granule_bits_;
  bool is_local_;

  // Three arrays, so that memory that is only written costs nothing for its readers.
  Pages memory_;
  std::atomic<Touch>* writes_;                 ///< The latest plain write.
  std::array<std::atomic<Touch>, 2>* others_;  ///< Reads and atomics, unordered with each other.
  std::atomic<std::uint32_t>* values_;         ///< Zero until it is written in any way.
};

}  // namespace weft::check
