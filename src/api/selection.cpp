// Finds devices by type and by handle.
#include "api/selection.hpp"

#include <algorithm>

#include "api/handles.hpp"

namespace weft {

std::vector<LogicalDevice*> devices_of_type(cl_device_type type) {
  constexpr cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU |
                                   CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR |
                                   CL_DEVICE_TYPE_CUSTOM;
  require((type & known) != 0, CL_INVALID_DEVICE_TYPE, "there is no such type of device");
  std::vector<LogicalDevice*> devices = the_platform().devices(type);
  require(!devices.empty(), CL_DEVICE_NOT_FOUND, "no device is of that type");
  return devices;
}

LogicalDevice& device_in(const Context& context, cl_device_id handle) {
  LogicalDevice& device = unwrap(handle);
  // Programs make queues for the parts of a device in a context of the whole.
  const auto holds_it = [&](const Ref<LogicalDevice>& member) { return device.lies_in(*member); };
  require(std::ranges::any_of(context.devices(), holds_it), CL_INVALID_DEVICE,
          "the device is not in the context");
  return device;
}

}  // namespace weft
