// Translates an image's rows and slices into the terms of queries and kernels.
#include "runtime/image_layout.hpp"

#include <algorithm>

namespace weft {

std::uint64_t ImageLayout::height() const {
  const bool has_height = type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
                          type == CL_MEM_OBJECT_IMAGE3D;
  return has_height ? texels[1] : 0;
}

std::uint64_t ImageLayout::layers() const {
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    return texels[1];
  }
  return type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? texels[2] : 0;
}

std::uint64_t ImageLayout::reported_slice_pitch() const {
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    return row_pitch;
  }
  return depth() != 0 || layers() != 0 ? slice_pitch : 0;
}

ImageDescriptor ImageLayout::describe(std::uint64_t address) const {
  const auto at_least_one = [](std::uint64_t count) {
    return std::max(static_cast<std::uint32_t>(count), 1U);
  };
  return {.channel_order = format.image_channel_order,
          .channel_type = format.image_channel_data_type,
          .width = at_least_one(width()),
          .height = at_least_one(height()),
          .depth = at_least_one(depth()),
          .array_size = at_least_one(layers()),
          .data = address,
          .row_pitch = row_pitch,
          .slice_pitch = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? row_pitch : slice_pitch,
          .textures = 0};
}

}  // namespace weft
