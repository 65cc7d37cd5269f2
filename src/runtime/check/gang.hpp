// The work-items that call the checker together, from one site of their kernel.
#pragma once

#include <bit>
#include <cstdint>

namespace weft::check {

/// A set of lanes. Iterating over it gives their numbers, in order.
struct Lanes {
  std::uint32_t bits = 0;

  Lanes begin() const { return *this; }
  static Lanes end() { return {}; }
  unsigned operator*() const { return std::countr_zero(bits); }
  void operator++() { bits &= bits - 1; }
  bool operator==(const Lanes&) const = default;

  unsigned first() const { return **this; }
};

/// A work-item at a site. Both ids are linear.
struct Actor {
  std::uint64_t group = 0;
  std::uint32_t item = 0;
  std::uint32_t site = 0;
};

/// The arguments of CheckHooks::event. There is at least one lane.
struct Gang {
  std::uint64_t group;
  std::uint32_t site;
  Lanes lanes;
  const std::uint32_t* items;

  Actor actor(unsigned lane) const { return {group, items[lane], site}; }
};

/// The arguments of CheckHooks::access.
struct GangAccess : Gang {
  const std::uint32_t* objects;
  const std::uint64_t* offsets;
  const std::uint64_t* details;
};

}  // namespace weft::check
