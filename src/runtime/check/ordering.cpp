#include "runtime/check/ordering.hpp"

#include <algorithm>

namespace weft::check {

void Ordering::begin_group(std::uint64_t group) {
  group_ = group;
  tick_ = 1;
  interval_ = 0;
  barrier_ticks_ = {};
  whole_group_ = {};
  items_.clear();
}

bool Ordering::is_ordered_without_barrier(Moment moment, std::uint32_t earlier,
                                          std::uint32_t item) const {
  const Item own = item < items_.size() ? items_[item] : Item{};
  const bool shares_sub_group =
      moment.group == group_ && earlier / sub_group_size_ == item / sub_group_size_;
  if (shares_sub_group && moment.tick < own.sub_group_barrier_tick) {
    return true;
  }
  const std::uint64_t acquired = std::max(own.acquired, whole_group_.acquired);
  return acquired != 0 && history_.was_released(moment, earlier, acquired);
}

void Ordering::pass_barrier(const CheckedSite& barrier) {
  fence(whole_group_);
  if (barrier.orders_global) {
    barrier_ticks_[0] = tick_;
  }
  if (barrier.orders_local) {
    barrier_ticks_[1] = tick_;
  }
}

void Ordering::pass_sub_group_barrier(std::uint32_t item) {
  item_at(item).sub_group_barrier_tick = next_tick();
}

void Ordering::pass_fence(std::uint32_t item) { fence(item_at(item)); }

void Ordering::read_atomic(std::uint32_t item) {
  item_at(item).has_read_atomic = whole_group_.has_read_atomic = true;
}

void Ordering::write_atomic(std::uint32_t item) {
  release(item_at(item), item);
  release(whole_group_, History::whole_group);
}

Ordering::Item& Ordering::item_at(std::uint32_t item) {
  if (item >= items_.size()) {
    items_.resize(item + 1);
  }
  return items_[item];
}

std::uint32_t Ordering::next_tick() {
  interval_ = 0;
  return ++tick_;
}

void Ordering::fence(Agent& agent) {
  agent.fence_tick = next_tick();
  if (agent.has_read_atomic) {
    agent.has_read_atomic = false;
    agent.acquired = history_.now();
  }
}

void Ordering::release(Agent& agent, std::uint32_t item) {
  if (agent.released_tick < agent.fence_tick) {
    agent.released_tick = agent.fence_tick;
    history_.add_release({group_, agent.fence_tick}, item);
  }
}

}  // namespace weft::check
