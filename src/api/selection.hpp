// How calls name the platform, and choose among its devices.
#pragma once

#include <vector>

#include "contract/opencl.hpp"
#include "runtime/platform.hpp"

namespace weft {

/// Null means Weft too: the loader has already chosen us.
Platform& unwrap_platform(cl_platform_id handle);

/// Throws CL_INVALID_DEVICE_TYPE, or CL_DEVICE_NOT_FOUND if there is none.
std::vector<LogicalDevice*> devices_of_type(cl_device_type type);

}  // namespace weft
