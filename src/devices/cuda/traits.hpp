// What a card says of itself, and the PTX that it and its driver take.
#pragma once

#include "runtime/device.hpp"

namespace weft::cuda {

/// Throws Error if the card is too old, or may not be used.
DeviceTraits traits_of(int device);

}  // namespace weft::cuda
