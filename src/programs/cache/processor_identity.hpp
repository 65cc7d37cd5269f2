// Tells one model of processor from another, for the cache's keys.
#pragma once

#include <array>
#include <cstdint>

namespace weft {

/// The model and the features. The same on every core of a machine.
const std::array<std::uint64_t, 4>& processor_identity();

}  // namespace weft
