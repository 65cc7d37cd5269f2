// The unit of a vector that holds a launch's arguments.
#pragma once

#include <cstddef>

#include "contract/launch.hpp"

namespace weft {

struct alignas(max_alignment) AlignedBytes {
  std::byte bytes[max_alignment];
};

}  // namespace weft
