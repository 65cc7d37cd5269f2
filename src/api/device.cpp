// Sub-devices, references to devices, and their timers.
#include <vector>

#include "api/guard.hpp"
#include "runtime/platform.hpp"

namespace weft {
namespace {

struct Partition {
  std::vector<std::uint32_t> sizes;
  std::vector<cl_device_partition_property> type;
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

Partition plan_partition(const DeviceTraits& traits,
                         const cl_device_partition_property* properties) {
  require(properties != nullptr, CL_INVALID_VALUE, "no partition is described");
  require(traits.is_host, CL_INVALID_VALUE, "only the CPU can be partitioned");
  switch (properties[0]) {
    case CL_DEVICE_PARTITION_EQUALLY: return partition_equally(traits.compute_units, properties);
    case CL_DEVICE_PARTITION_BY_COUNTS:
      return partition_by_counts(traits.compute_units, properties);
    default: fail(CL_INVALID_VALUE, "a device is partitioned equally, or by counts");
  }
}

}  // namespace
}  // namespace weft

using namespace weft;

cl_int clCreateSubDevices(cl_device_id handle, const cl_device_partition_property* properties,
                          cl_uint capacity, cl_device_id* devices, cl_uint* count) {
  return guard(handle, [&] {
    LogicalDevice& device = unwrap(handle);
    const Partition partition = plan_partition(device.traits(), properties);
    if (devices != nullptr) {
      require(capacity >= partition.sizes.size(), CL_INVALID_VALUE,
              "there is no room for all the sub-devices");
      for (const Ref<LogicalDevice>& part : device.partition(partition.sizes, partition.type)) {
        *devices++ = publish<cl_device_id>(part);
      }
    }
    if (count != nullptr) {
      *count = partition.sizes.size();
    }
  });
}

// Only sub-devices count their references.
cl_int clRetainDevice(cl_device_id handle) {
  return guard(handle, [&] {
    if (LogicalDevice& device = unwrap(handle); device.parent() != nullptr) {
      retain_for_application(device);
    }
  });
}

cl_int clReleaseDevice(cl_device_id handle) {
  return guard(handle, [&] {
    if (LogicalDevice& device = unwrap(handle); device.parent() != nullptr) {
      release_for_application(device, CL_INVALID_DEVICE);
    }
  });
}

cl_int clGetDeviceAndHostTimer(cl_device_id handle, cl_ulong* device_time, cl_ulong* host_time) {
  return guard(handle, [&] {
    unwrap(handle);
    require(device_time != nullptr && host_time != nullptr, CL_INVALID_VALUE,
            "there is no room for an answer");
    *device_time = *host_time = Device::now();
  });
}

cl_int clGetHostTimer(cl_device_id handle, cl_ulong* host_time) {
  return guard(handle, [&] {
    unwrap(handle);
    require(host_time != nullptr, CL_INVALID_VALUE, "there is no room for an answer");
    *host_time = Device::now();
  });
}
