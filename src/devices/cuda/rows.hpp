// Copies and fills of blocks of rows, by the GPU's copy engines.
#pragma once

#include <span>

#include "devices/cuda/driver_api.hpp"
#include "runtime/stream.hpp"

namespace weft::cuda {

/// The same block of rows in two places.
struct Transfer {
  Place to;
  Place from;
  Extent extent;
};

/// The same bytes in as few rows and slices as their layouts allow.
Transfer merge_rows(Transfer transfer);

/// The place `offset` bytes, rows and slices further on.
Place advance(Place place, const Extent& offset);

/// The GPU can address both places.
void copy_on_device(const Transfer& transfer, StreamHandle stream);
void fill_on_device(const Place& to, std::span<const std::byte> pattern, const Extent& extent,
                    StreamHandle stream);

/// The host can address both places. These are done when they return.
void copy_on_host(const Transfer& transfer);
void fill_on_host(const Place& to, std::span<const std::byte> pattern, const Extent& extent);

}  // namespace weft::cuda
