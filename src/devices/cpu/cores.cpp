#include "devices/cpu/cores.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "devices/cpu/cgroup.hpp"
#include "support/settings.hpp"

namespace weft::cpu {
namespace {

/// Room for the 8,192 processors that Linux can be built for.
using Mask = std::array<cpu_set_t, 8>;

const Mask& first_seen_mask() {
  static const Mask mask = [] {
    Mask found{};
    sched_getaffinity(0, sizeof found, found.data());
    return found;
  }();
  return mask;
}

const CgroupLimits& limits() {
  static const CgroupLimits found = read_cgroup_limits("/proc/self/cgroup", "/sys/fs/cgroup");
  return found;
}

std::uint32_t count_usable_cores() {
  const std::uint64_t in_mask = CPU_COUNT_S(sizeof(Mask), first_seen_mask().data());
  const std::uint64_t asked_for = number_setting(Setting::threads).value_or(0);
  const std::uint64_t count = asked_for ? asked_for : std::min(in_mask, limits().cores);
  return std::clamp<std::uint64_t>(count, 1, sizeof(Mask) * 8);
}

}  // namespace

std::uint32_t usable_core_count() {
  static const std::uint32_t count = count_usable_cores();
  return count;
}

void unpin_this_thread() { sched_setaffinity(0, sizeof(Mask), first_seen_mask().data()); }

std::uint64_t usable_memory_bytes() {
  const std::uint64_t physical = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return std::min(physical, limits().memory_bytes);
}

}  // namespace weft::cpu
