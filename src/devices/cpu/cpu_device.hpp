// The CPU device: kernels run as native code, on the calling thread and a pool of workers.
#pragma once

#include <memory>

#include "runtime/device.hpp"

namespace weft {

/// Starts no thread. Null on a processor that has none of the instruction sets that we compile for.
std::unique_ptr<Device> create_cpu_device();

}  // namespace weft
