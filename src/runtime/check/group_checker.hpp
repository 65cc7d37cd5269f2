// Follows the groups that one thread runs through their barriers, one group after another.
#pragma once

#include <cstdint>

#include "runtime/check/access_checker.hpp"
#include "runtime/check/attendance.hpp"

namespace weft::check {

class GroupChecker {
 public:
  explicit GroupChecker(LaunchContext& launch);

  /// These are the CheckHooks.
  Lanes access(const GangAccess& gang) {
    enter(gang);
    return accesses_.check(gang);
  }
  void event(const Gang& gang);

  /// Ends the last group.
  const Reports& finish();

 private:
  /// The kernel does not say when a group begins or a barrier is passed. Its next call shows it.
  void enter(const Gang& gang) {
    if (gang.group != group_) [[unlikely]] {
      begin_group(gang.group);
    } else if (attendance_.is_first_to_leave(gang.items[gang.lanes.first()])) [[unlikely]] {
      pass_barrier();
    }
  }

  void begin_group(std::uint64_t group);
  void pass_barrier();
  void take_attendance();

  LaunchContext& launch_;
  Ordering ordering_;
  Attendance attendance_;
  Reports reports_;
  AccessChecker accesses_;

  std::uint64_t group_ = ~0ULL;
  std::uint64_t group_size_ = 0;
};

}  // namespace weft::check
