#include "devices/cpu/topology.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "devices/cpu/system_file.hpp"

namespace weft::cpu {
namespace {

constexpr cl_device_affinity_domain domain_of_level[] = {
    CL_DEVICE_AFFINITY_DOMAIN_NUMA,     CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE,
    CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE, CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE,
    CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE,
};

/// The file holds a list such as "0-3,8,10-11".
std::set<int> read_list(const std::string& path) {
  std::set<int> numbers;
  const std::string text = read_system_file(path);
  for (const char* next = text.c_str(); *next >= '0' && *next <= '9';) {
    char* end = nullptr;
    const long first = std::strtol(next, &end, 10);
    const long last = *end == '-' ? std::strtol(end + 1, &end, 10) : first;
    for (long number = first; number <= last; ++number) {
      numbers.insert(static_cast<int>(number));
    }
    next = *end == ',' ? end + 1 : end;
  }
  return numbers;
}

}  // namespace

Topology::Topology(const std::string& system_folder, std::span<const std::uint32_t> processors) {
  for (const std::uint32_t processor : processors) {
    read_caches(system_folder, units_.emplace_back(Unit{processor}));
  }
  read_nodes(system_folder);
  sort_units();
}

void Topology::read_nodes(const std::string& system_folder) {
  for (const int node : read_list(system_folder + "/node/online")) {
    const std::set<int> members =
        read_list(system_folder + "/node/node" + std::to_string(node) + "/cpulist");
    for (Unit& unit : units_) {
      if (members.contains(static_cast<int>(unit.processor))) {
        unit.groups[0] = node;
      }
    }
  }
}

void Topology::read_caches(const std::string& system_folder, Unit& unit) {
  const std::string caches = system_folder + "/cpu/cpu" + std::to_string(unit.processor) + "/cache";
  for (int index = 0;; ++index) {
    const std::string cache = caches + "/index" + std::to_string(index);
    const std::size_t level = std::atoi(read_system_file(cache + "/level").c_str());
    if (level == 0) {
      return;
    }
    if (level < level_count && !read_system_file(cache + "/type").starts_with("Instruction")) {
      const std::set<int> sharers = read_list(cache + "/shared_cpu_list");
      unit.groups[level] = sharers.empty() ? unknown : *sharers.begin();
    }
  }
}

/// The level with the fewest groups sorts first. That need not be the nodes: some processors divide
/// one last-level cache into several.
void Topology::sort_units() {
  std::array<std::set<int>, level_count> groups;
  for (const Unit& unit : units_) {
    for (std::size_t level = 0; level < level_count; ++level) {
      groups[level].insert(unit.groups[level]);
    }
  }
  std::array<std::size_t, level_count> levels{0, 1, 2, 3, 4};
  std::ranges::sort(levels, {}, [&](std::size_t level) { return groups[level].size(); });
  std::ranges::sort(units_, [&](const Unit& one, const Unit& other) {
    for (const std::size_t level : levels) {
      if (one.groups[level] != other.groups[level]) {
        return one.groups[level] < other.groups[level];
      }
    }
    return one.processor < other.processor;
  });
}

std::vector<std::uint32_t> Topology::runs(Cores cores, cl_device_affinity_domain domain) const {
  const std::size_t level = std::ranges::find(domain_of_level, domain) - domain_of_level;
  if (level == level_count || cores.first + cores.count > units_.size()) {
    return {};
  }
  std::vector<std::uint32_t> lengths;
  int group = unknown;
  for (const Unit& unit : std::span(units_).subspan(cores.first, cores.count)) {
    if (unit.groups[level] == unknown) {
      return {};
    }
    if (unit.groups[level] != group) {
      group = unit.groups[level];
      lengths.push_back(0);
    }
    ++lengths.back();
  }
  return lengths;
}

const Topology& machine_topology() {
  // Never destroyed: workers may outlive the host's static destructors.
  static const Topology* const topology = [] {
    std::vector<std::uint32_t> processors = usable_processors();
    if (processors.size() != usable_core_count()) {
      processors.clear();
    }
    return new Topology("/sys/devices/system", processors);
  }();
  return *topology;
}

}  // namespace weft::cpu
