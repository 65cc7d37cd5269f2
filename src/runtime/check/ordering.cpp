#include "runtime/check/ordering.hpp"

#include <algorithm>

namespace weft::check {

void Ordering::begin_group(std::uint64_t group) {
  group_ = group;
  tick_ = 1;
  interval_ = 0;
  barrier_ticks_ = {tick_, tick_};
  has_only_barriers_ = true;
  whole_group_ = {};
  items_.clear();
}

bool Ordering::is_ordered_without_barrier(Moment moment, std::uint32_t earlier,
                                          std::uint32_t item) const {
  const Item own = item < items_.size() ? items_[item] : Item{};
  if (moment.group == group_ && moment.tick < own.sub_group_barrier_tick &&
      earlier / sub_group_size_ == item / sub_group_size_) {
    return true;
  }
  const std::uint64_t acquired = std::max(own.acquired, whole_group_.acquired);
  return acquired != 0 && history_.was_released(moment, earlier, acquired);
}

void Ordering::pass_barrier(const CheckedSite& barrier) {
  next_tick();
  fence(whole_group_);
  if (barrier.orders_global) {
    barrier_ticks_[0] = tick_;
  }
  if (barrier.orders_local) {
    barrier_ticks_[1] = tick_;
  }
}

void Ordering::pass_sub_group_barrier(const Gang& gang) {
  has_only_barriers_ = false;
  next_tick();
  for (const unsigned lane : gang.lanes) {
    item_at(gang.items[lane]).sub_group_barrier_tick = tick_;
  }
}

void Ordering::pass_fence(const Gang& gang) {
  next_tick();
  for (const unsigned lane : gang.lanes) {
    fence(item_at(gang.items[lane]));
  }
}

[[gnu::flatten]] void Ordering::pass_atomic(const Gang& gang, SiteKind kind) {
  const auto pass = [&](Agent& agent, std::uint32_t item) {
    agent.has_read_atomic |= kind != SiteKind::atomic_write;
    if (writes(kind) && agent.released_tick < agent.fence_tick) {
      agent.released_tick = agent.fence_tick;
      history_.add_release({group_, agent.fence_tick}, item);
    }
  };
  for (const unsigned lane : gang.lanes) {
    pass(item_at(gang.items[lane]), gang.items[lane]);
  }
  pass(whole_group_, History::whole_group);
}

Ordering::Item& Ordering::item_at(std::uint32_t item) {
  if (item >= items_.size()) {
    items_.resize(item + 1);
  }
  return items_[item];
}

void Ordering::next_tick() {
  interval_ = 0;
  ++tick_;
}

void Ordering::fence(Agent& agent) {
  agent.fence_tick = tick_;
  if (agent.has_read_atomic) {
    agent.has_read_atomic = false;
    agent.acquired = history_.now();
    has_only_barriers_ &= agent.acquired == 0;
  }
}

}  // namespace weft::check
