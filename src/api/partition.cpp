// Checks partitions, and works out their parts.
#include "api/partition.hpp"

#include "support/error.hpp"

namespace weft {
namespace {

/// In the order in which CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE tries them.
constexpr cl_device_affinity_domain domains[] = {
    CL_DEVICE_AFFINITY_DOMAIN_NUMA,     CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE,
    CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE, CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE,
    CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE,
};

Partition partition_equally(std::uint32_t units, const cl_device_partition_property* properties) {
  const cl_device_partition_property size = properties[1];
  require(size > 0 && properties[2] == 0, CL_INVALID_VALUE,
          "CL_DEVICE_PARTITION_EQUALLY takes one positive count");
  require(size <= units, CL_INVALID_DEVICE_PARTITION_COUNT, "the device has too few compute units");
  require(size < units, CL_DEVICE_PARTITION_FAILED, "the only part would be the whole device");
  return {std::vector<std::uint32_t>(units / size, size), {properties, properties + 3}};
}

Partition partition_by_counts(std::uint32_t units, const cl_device_partition_property* properties) {
  Partition partition;
  const cl_device_partition_property* count = properties + 1;
  for (; *count != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; ++count) {
    require(*count > 0 && *count <= units, CL_INVALID_DEVICE_PARTITION_COUNT,
            "a count is negative, or the device has too few compute units");
    partition.sizes.push_back(*count);
    units -= *count;
  }
  require(!partition.sizes.empty(), CL_INVALID_DEVICE_PARTITION_COUNT, "no count is given");
  partition.type.assign(properties, count + 1);
  partition.type.push_back(0);
  return partition;
}

Partition partition_by_affinity(const Device& device,
                                const cl_device_partition_property* properties) {
  const auto asked_for = static_cast<cl_device_affinity_domain>(properties[1]);
  require(asked_for != 0 && properties[2] == 0, CL_INVALID_VALUE,
          "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN takes one domain");
  for (const cl_device_affinity_domain domain : domains) {
    if (asked_for != domain && asked_for != CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE) {
      continue;
    }
    if (const std::vector<std::uint32_t> sizes = device.affinity_groups(domain); sizes.size() > 1) {
      return {sizes, {properties[0], static_cast<cl_device_partition_property>(domain), 0}};
    }
  }
  fail(CL_INVALID_VALUE, "there is no such affinity domain, or it does not divide the device");
}

}  // namespace

Partition plan_partition(const LogicalDevice& device,
                         const cl_device_partition_property* properties) {
  require(properties != nullptr, CL_INVALID_VALUE, "no partition is described");
  require(device.traits().is_host, CL_INVALID_VALUE, "only the CPU can be partitioned");
  const std::uint32_t units = device.traits().compute_units;
  require(units > 1, CL_DEVICE_PARTITION_FAILED, "the device has only one compute unit");
  switch (properties[0]) {
    case CL_DEVICE_PARTITION_EQUALLY: return partition_equally(units, properties);
    case CL_DEVICE_PARTITION_BY_COUNTS: return partition_by_counts(units, properties);
    case CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN:
      return partition_by_affinity(device.device(), properties);
    default: fail(CL_INVALID_VALUE, "there is no such way to partition a device");
  }
}

cl_uint max_sub_devices(const LogicalDevice& device) {
  const DeviceTraits& traits = device.traits();
  return traits.is_host && traits.compute_units > 1 ? traits.compute_units : 0;
}

std::vector<cl_device_partition_property> partition_schemes(const LogicalDevice& device) {
  if (max_sub_devices(device) == 0) {
    return {0};
  }
  std::vector<cl_device_partition_property> schemes{CL_DEVICE_PARTITION_EQUALLY,
                                                    CL_DEVICE_PARTITION_BY_COUNTS};
  if (affinity_domains(device) != 0) {
    schemes.push_back(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN);
  }
  return schemes;
}

cl_device_affinity_domain affinity_domains(const LogicalDevice& device) {
  cl_device_affinity_domain found = 0;
  for (const cl_device_affinity_domain domain : domains) {
    if (device.device().affinity_groups(domain).size() > 1) {
      found |= domain | CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
    }
  }
  return found;
}

}  // namespace weft
