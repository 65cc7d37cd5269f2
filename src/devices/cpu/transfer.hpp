// Copies and fills. Large ones are shared among threads, and the largest bypass the cache.
#pragma once

#include <cstddef>
#include <span>

#include "devices/cpu/cores.hpp"
#include "runtime/stream.hpp"

namespace weft::cpu {

/// As Stream::copy.
void copy_block(const Place& to, const Place& from, const Extent& extent, Cores cores);

/// As Stream::fill.
void fill_block(const Place& to, std::span<const std::byte> pattern, const Extent& extent,
                Cores cores);

}  // namespace weft::cpu
