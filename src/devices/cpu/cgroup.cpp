#include "devices/cpu/cgroup.hpp"

#include <algorithm>
#include <cstdio>
#include <string_view>

#include "devices/cpu/system_file.hpp"
#include "support/arithmetic.hpp"

namespace weft::cpu {
namespace {

/// `text` is "QUOTA PERIOD". A quota of "max" or -1 means that there is none.
void apply_quota(const std::string& text, CgroupLimits& limits) {
  long long quota = 0;
  long long period = 0;
  if (std::sscanf(text.c_str(), "%lld %lld", &quota, &period) == 2 && quota > 0 && period > 0) {
    limits.cores = std::min(limits.cores, divide_up(quota, period));
  }
}

void apply_memory_limit(const std::string& text, CgroupLimits& limits) {
  long long bytes = 0;
  if (std::sscanf(text.c_str(), "%lld", &bytes) == 1 && bytes > 0) {
    limits.memory_bytes = std::min<std::uint64_t>(limits.memory_bytes, bytes);
  }
}

bool includes(std::string_view controllers, const std::string& name) {
  return ("," + std::string(controllers) + ",").find("," + name + ",") != std::string::npos;
}

/// Version 2 has one hierarchy, which names no controllers. Version 1 has one for each.
void apply_group(std::string_view controllers, const std::string& mount, const std::string& group,
                 CgroupLimits& limits) {
  if (controllers.empty()) {
    apply_quota(read_system_file(mount + group + "/cpu.max"), limits);
    apply_memory_limit(read_system_file(mount + group + "/memory.max"), limits);
  }
  if (includes(controllers, "cpu")) {
    const std::string folder = mount + "/cpu" + group;
    apply_quota(read_system_file(folder + "/cpu.cfs_quota_us") + " " +
                    read_system_file(folder + "/cpu.cfs_period_us"),
                limits);
  }
  if (includes(controllers, "memory")) {
    apply_memory_limit(read_system_file(mount + "/memory" + group + "/memory.limit_in_bytes"),
                       limits);
  }
}

/// `line` is "NUMBER:CONTROLLERS:PATH". A container may see its own group at the top of the mount
/// and still be told the host's path, so the walk always goes all the way up.
void apply_membership(std::string_view line, const std::string& mount, CgroupLimits& limits) {
  line.remove_prefix(line.find(':') + 1);
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos) {
    return;
  }
  const std::string_view controllers = line.substr(0, colon);
  std::string group(line.substr(colon + 1));
  while (group.starts_with('/') && group != "/") {
    apply_group(controllers, mount, group, limits);
    group.erase(group.rfind('/'));
  }
  apply_group(controllers, mount, "", limits);
}

}  // namespace

CgroupLimits read_cgroup_limits(const std::string& membership_file, const std::string& mount) {
  CgroupLimits limits;
  const std::string text = read_system_file(membership_file);
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    apply_membership(std::string_view(text).substr(start, end - start), mount, limits);
    start = end + 1;
  }
  return limits;
}

}  // namespace weft::cpu
