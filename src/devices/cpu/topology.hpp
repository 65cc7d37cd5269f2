// Which processors share a NUMA node or a cache.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "contract/opencl.hpp"
#include "devices/cpu/cores.hpp"

namespace weft::cpu {

/// Numbers processors as compute units, in an order that makes each node and each cache one run.
class Topology {
 public:
  /// `system_folder` is laid out as /sys/devices/system is.
  Topology(const std::string& system_folder, std::span<const std::uint32_t> processors);

  std::uint32_t processor_of(std::uint32_t unit) const { return units_[unit].processor; }

  /// The lengths of the runs into which one domain cuts `cores`. Empty if the system does not
  /// describe that domain for all of them.
  std::vector<std::uint32_t> runs(Cores cores, cl_device_affinity_domain domain) const;

 private:
  /// The NUMA node, and then the caches of levels 1 to 4.
  static constexpr std::size_t level_count = 5;
  static constexpr int unknown = -1;

  struct Unit {
    std::uint32_t processor = 0;
    /// At each level, a number that it has in common with those that share the node or the cache.
    std::array<int, level_count> groups{unknown, unknown, unknown, unknown, unknown};
  };

  void read_nodes(const std::string& system_folder);
  static void read_caches(const std::string& system_folder, Unit& unit);
  void sort_units();

  std::vector<Unit> units_;
};

/// Of the usable processors, read on the first call. It has no units unless there is a compute unit
/// for each of them: under a quota, or with WEFT_THREADS, a compute unit is no processor's own.
const Topology& machine_topology();

}  // namespace weft::cpu
