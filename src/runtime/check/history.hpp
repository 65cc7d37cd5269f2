// What the groups of a launch need to know of each other's past to tell whether accesses race.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace weft::check {

/// A time within one group, which ticks at each of its barriers and fences.
struct Moment {
  std::uint64_t group;
  std::uint32_t tick;
};

/// Any thread may use it, and several at once.
class History {
 public:
  /// Stands for a work-item where all of a group act together.
  static constexpr std::uint32_t whole_group = ~0U;

  /// A number for `moment` that is never zero, and fits a Touch.
  std::uint32_t add_interval(Moment moment);

  Moment moment_of(std::uint32_t interval) const {
    return chunks_[interval / chunk_size][interval % chunk_size];
  }

  /// Counts the releases so far.
  std::uint64_t now() const { return releases_so_far_.load(); }

  /// `item` is about to write an atomic, and a fence at `fence` has put its accesses before that.
  void add_release(Moment fence, std::uint32_t item);

  /// Whether what `item` did at `moment` had been released, by it or by its group, at time `when`.
  bool was_released(Moment moment, std::uint32_t item, std::uint64_t when) const;

 private:
  static constexpr std::uint32_t chunk_size = 1 << 20;

  struct Release {
    std::uint32_t tick;
    std::uint64_t time;
  };

  mutable std::mutex mutex_;
  /// In chunks, so that no interval moves while another thread reads it.
  std::array<std::unique_ptr<Moment[]>, (1ULL << 32) / chunk_size> chunks_;
  std::uint32_t latest_interval_ = 0;

  std::atomic<std::uint64_t> releases_so_far_ = 0;
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::vector<Release>> releases_;
};

}  // namespace weft::check
