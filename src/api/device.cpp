// Sub-devices, references to devices, and their timers.
#include "api/guard.hpp"
#include "api/partition.hpp"
#include "runtime/platform.hpp"

using namespace weft;

cl_int clCreateSubDevices(cl_device_id handle, const cl_device_partition_property* properties,
                          cl_uint capacity, cl_device_id* devices, cl_uint* count) {
  return guard(handle, [&] {
    LogicalDevice& device = unwrap(handle);
    const Partition partition = plan_partition(device, properties);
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
