// NVIDIA's GPUs, through the CUDA driver.
#pragma once

#include <memory>
#include <vector>

#include "runtime/device.hpp"

namespace weft {

/// One for each card from sm_70 up. Without a driver there are none. If the driver or a card cannot
/// be used, the log says why.
std::vector<std::unique_ptr<Device>> create_cuda_devices();

}  // namespace weft
