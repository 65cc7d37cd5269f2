// An image as a kernel sees it. builtins/include/image.h declares the same layout.
#pragma once

#include <cstdint>

namespace weft {

/// Passed by value in the argument block. Texels lie in linear memory on every device. The layers
/// of an array, 1D arrays too, are `slice_pitch` apart. Unused extents are 1.
struct ImageDescriptor {
  std::uint32_t channel_order;  ///< A cl_channel_order. With the type, a launch fact.
  std::uint32_t channel_type;   ///< A cl_channel_type.
  std::uint32_t width;
  std::uint32_t height;
  std::uint32_t depth;
  std::uint32_t array_size;
  std::uint64_t data;  ///< Device address.
  std::uint64_t row_pitch;
  std::uint64_t slice_pitch;
  std::uint64_t textures;  ///< The device's own handle for hardware sampling, or 0.
};

}  // namespace weft
