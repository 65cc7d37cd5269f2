// Prints, as JSON, the processors of each affinity domain that Weft finds in a tree like sysfs.
//
//     weft-print-topology SYSTEM_FOLDER PROCESSOR...
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#include "devices/cpu/topology.hpp"

namespace {

constexpr std::pair<const char*, cl_device_affinity_domain> domains[] = {
    {"NUMA", CL_DEVICE_AFFINITY_DOMAIN_NUMA},   {"L4", CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE},
    {"L3", CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE}, {"L2", CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE},
    {"L1", CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE},
};

void print_runs(const weft::cpu::Topology& topology, const std::vector<std::uint32_t>& lengths) {
  std::uint32_t unit = 0;
  for (const std::uint32_t length : lengths) {
    std::printf(unit == 0 ? "[" : ", [");
    for (std::uint32_t index = 0; index < length; ++index) {
      std::printf(index == 0 ? "%u" : ", %u", topology.processor_of(unit++));
    }
    std::printf("]");
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::uint32_t> processors;
  for (int index = 2; index < argc; ++index) {
    processors.push_back(std::atoi(argv[index]));
  }
  const weft::cpu::Topology topology(argv[1], processors);
  const weft::cpu::Cores all{0, static_cast<std::uint32_t>(processors.size())};

  const char* separator = "{";
  for (const auto& [name, domain] : domains) {
    std::printf("%s\"%s\": [", std::exchange(separator, ", "), name);
    print_runs(topology, topology.runs(all, domain));
    std::printf("]");
  }
  std::printf("}\n");
}
