// Zeroed memory for buffers and images, laid out to suit the caches.
#pragma once

#include <cstdint>
#include <memory>

#include "runtime/stream.hpp"

namespace weft::cpu {

/// As Device::allocate. A little addressable memory follows every block, because programs written
/// for GPUs often read just past the end of a buffer and never notice.
std::unique_ptr<Allocation> allocate_zeroed(MemoryKind kind, std::uint64_t bytes);

}  // namespace weft::cpu
