// The ways in which a device can be cut into sub-devices.
#pragma once

#include <cstdint>
#include <vector>

#include "contract/opencl.hpp"
#include "runtime/platform.hpp"

namespace weft {

struct Partition {
  std::vector<std::uint32_t> sizes;                ///< Of the parts, in compute units.
  std::vector<cl_device_partition_property> type;  ///< What they report as their partition type.
};

/// Checks the properties of clCreateSubDevices.
Partition plan_partition(const LogicalDevice& device,
                         const cl_device_partition_property* properties);

// As clGetDeviceInfo reports them.
cl_uint max_sub_devices(const LogicalDevice& device);
std::vector<cl_device_partition_property> partition_schemes(const LogicalDevice& device);
/// Only those that cut the device into two parts or more.
cl_device_affinity_domain affinity_domains(const LogicalDevice& device);

}  // namespace weft
