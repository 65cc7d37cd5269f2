#include "runtime/check/history.hpp"

#include <algorithm>

namespace weft::check {

std::uint32_t History::add_interval(Moment moment) {
  const std::lock_guard lock(mutex_);
  const std::uint32_t interval = ++latest_interval_;
  std::unique_ptr<Moment[]>& chunk = chunks_[interval / chunk_size];
  if (!chunk) {
    chunk = std::make_unique_for_overwrite<Moment[]>(chunk_size);
  }
  chunk[interval % chunk_size] = moment;
  return interval;
}

void History::add_release(Moment fence, std::uint32_t item) {
  const std::lock_guard lock(mutex_);
  releases_[{fence.group, item}].push_back({fence.tick, ++releases_so_far_});
}

bool History::was_released(Moment moment, std::uint32_t item, std::uint64_t when) const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(std::array{item, whole_group}, [&](std::uint32_t releaser) {
    const auto found = releases_.find({moment.group, releaser});
    if (found == releases_.end()) {
      return false;
    }
    const auto first = std::ranges::upper_bound(found->second, moment.tick, {}, &Release::tick);
    return first != found->second.end() && first->time <= when;
  });
}

}  // namespace weft::check
