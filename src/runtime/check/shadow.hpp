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

  /// Whether a plain read of local memory is valid and can tell nothing new: two others have read
  /// the granule in this tick, and it was written before the last barrier. Most reads of a tile
  /// are.
  bool is_routine_read(std::uint64_t offset, std::uint64_t size, const Ordering& ordering) const {
    const std::uint64_t granule = std::uint64_t{1} << granule_bits_;
    if (size != granule || offset % granule != 0 || offset >= whole_bytes_) {
      return false;
    }
    const std::uint64_t index = offset >> granule_bits_;
    const auto is_recent_read = [&](Touch touch) {
      return touch.stamp == ordering.tick() && !touch.is_write;
    };
    const Touch write = writes_[index];
    return is_recent_read(others_[index][0]) && is_recent_read(others_[index][1]) && write &&
           write.stamp < ordering.local_barrier_tick();
  }

 private:
  Touch record_write(std::uint64_t index, Touch touch, std::uint32_t value,
                     const Ordering& ordering);
  Touch record_other(std::uint64_t index, Touch touch, const Ordering& ordering);

  unsigned granule_bits_;
  std::uint64_t whole_bytes_;  ///< Those in whole granules.
  bool is_local_;

  // Three arrays, so that memory that is only written costs nothing for its readers.
  Pages memory_;
  std::atomic<Touch>* writes_;                 ///< The latest plain write.
  std::array<std::atomic<Touch>, 2>* others_;  ///< Reads and atomics, unordered with each other.
  std::atomic<std::uint32_t>* values_;         ///< Zero until it is written in any way.
};

}  // namespace weft::check
