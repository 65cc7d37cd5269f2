// Counts the work-items of one group at the places that all of them must reach.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "contract/launch.hpp"
#include "runtime/check/gang.hpp"

namespace weft::check {

class Attendance {
 public:
  struct Tally {
    Actor first;
    std::uint64_t count = 0;
  };

  void arrive_at_barrier(const Gang& gang) {
    const std::uint64_t round = round_;
    for (const unsigned lane : gang.lanes) {
      rounds_[gang.items[lane]] = round;
    }
    count(barriers_, gang);
  }

  void call_with_group(const Gang& gang) { count(calls_, gang); }

  /// Whether `item` is the first to leave the barrier of this round, which all have then reached
  /// that ever will.
  bool is_first_to_leave(std::uint32_t item) const { return rounds_[item] == round_; }

  /// In a correct kernel, at most one, with the whole group at it.
  const std::vector<Tally>& barriers() const { return barriers_; }
  /// In a correct kernel, each has been made by the whole group some number of times.
  const std::vector<Tally>& calls() const { return calls_; }

  void next_round() {
    ++round_;
    barriers_.clear();
    calls_.clear();
  }

 private:
  static void count(std::vector<Tally>& tallies, const Gang& gang) {
    const std::uint64_t present = std::popcount(gang.lanes.bits);
    for (Tally& tally : tallies) {
      if (tally.first.site == gang.site) {
        tally.count += present;
        return;
      }
    }
    tallies.push_back({gang.actor(gang.lanes.first()), present});
  }

  std::uint64_t round_ = 1;
  std::array<std::uint64_t, max_group_size> rounds_{};  ///< When each last reached a barrier.
  std::vector<Tally> barriers_;
  std::vector<Tally> calls_;
};

}  // namespace weft::check
