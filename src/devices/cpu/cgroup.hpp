// The limits that containers and batch schedulers put on a process, in cgroup versions 1 and 2.
#pragma once

#include <cstdint>
#include <limits>
#include <string>

namespace weft::cpu {

struct CgroupLimits {
  static constexpr std::uint64_t none = std::numeric_limits<std::uint64_t>::max();

  std::uint64_t cores = none;  ///< The quota of processor time, rounded up to whole processors.
  std::uint64_t memory_bytes = none;
};

/// The tightest limits on the groups that `membership_file` lists, and on their ancestors.
/// `mount` is the folder that holds the hierarchies. A missing file sets no limit.
CgroupLimits read_cgroup_limits(const std::string& membership_file, const std::string& mount);

}  // namespace weft::cpu
