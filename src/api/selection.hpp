// How calls choose among the platform's devices, and among a context's.
#pragma once

#include <vector>

#include "contract/opencl.hpp"
#include "runtime/context.hpp"

namespace weft {

/// Throws CL_INVALID_DEVICE_TYPE, or CL_DEVICE_NOT_FOUND if there is none.
std::vector<LogicalDevice*> devices_of_type(cl_device_type type);

/// Throws CL_INVALID_DEVICE unless it is one of the context's devices, or a part of one.
LogicalDevice& device_in(const Context& context, cl_device_id handle);

}  // namespace weft
