#include "runtime/check/group_checker.hpp"

namespace weft::check {

GroupChecker::GroupChecker(LaunchContext& launch)
    : launch_(launch),
      ordering_(launch.history, launch.tables.sub_group_size),
      accesses_(launch, ordering_, reports_) {}

void GroupChecker::begin_group(std::uint64_t group) {
  take_attendance();
  group_ = group;
  const auto [width, height, depth] = sizes_of_group(launch_.block, group);
  group_size_ = width * height * depth;
  ordering_.begin_group(group);
  accesses_.begin_group();
}

const Reports& GroupChecker::finish() {
  take_attendance();
  return reports_;
}

void GroupChecker::event(const Gang& gang) {
  enter(gang);
  switch (launch_.tables.sites[gang.site].kind) {
    case SiteKind::barrier: attendance_.arrive_at_barrier(gang); break;
    case SiteKind::group_call: attendance_.call_with_group(gang); break;
    case SiteKind::sub_group_barrier: ordering_.pass_sub_group_barrier(gang); break;
    case SiteKind::fence: ordering_.pass_fence(gang); break;
    default:
      for (const unsigned lane : gang.lanes) {
        reports_.add({FaultKind::missed_meeting, gang.actor(lane)});
      }
      break;
  }
}

void GroupChecker::pass_barrier() {
  ordering_.pass_barrier(launch_.tables.sites[attendance_.barriers().front().first.site]);
  take_attendance();
}

void GroupChecker::take_attendance() {
  const auto expect_whole_group = [&](const Attendance::Tally& tally) {
    if (const std::uint64_t present = tally.count % group_size_; present != 0) {
      reports_.add({.kind = FaultKind::missed_meeting,
                    .actor = tally.first,
                    .amount = present,
                    .limit = group_size_});
    }
  };
  for (const Attendance::Tally& call : attendance_.calls()) {
    expect_whole_group(call);
  }
  const std::vector<Attendance::Tally>& barriers = attendance_.barriers();
  if (barriers.size() == 1) {
    expect_whole_group(barriers.front());
  } else if (barriers.size() > 1) {
    reports_.add({FaultKind::different_barriers, barriers[0].first, barriers[1].first});
  }
  attendance_.next_round();
}

}  // namespace weft::check
