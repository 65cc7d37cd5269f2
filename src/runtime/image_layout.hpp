// The shape of an image, and where its texels lie.
#pragma once

#include <cstdint>

#include "contract/image.hpp"
#include "contract/opencl.hpp"
#include "runtime/stream.hpp"

namespace weft {

inline constexpr std::uint64_t max_image_side = 16384;
inline constexpr std::uint64_t max_image_3d_side = 2048;
inline constexpr std::uint64_t max_image_layers = 2048;
inline constexpr std::uint64_t max_image_buffer_texels = 1 << 27;
/// Padding included. Kernels index a slice in 32 bits.
inline constexpr std::uint64_t max_texels_in_slice = (std::uint64_t{1} << 31) - 1;

/// As the API has them: the layers of a 1D array are slices, and an image without slices has zero.
struct ImagePitches {
  std::uint64_t row = 0;
  std::uint64_t slice = 0;
};

/// Origins and regions count the layers of a 1D array as rows, and those of a 2D array as slices.
/// So does this, which lets transfers treat every image as a block of rows.
struct ImageLayout {
  cl_mem_object_type type = 0;
  cl_image_format format{};
  std::uint32_t texel_bytes = 0;
  Extent texels{1, 1, 1};
  std::uint64_t row_pitch = 0;
  std::uint64_t slice_pitch = 0;

  std::uint64_t row_bytes() const { return texels[0] * texel_bytes; }
  Extent extent() const { return {row_bytes(), texels[1], texels[2]}; }

  /// From the first texel to the end of the last. The application's memory may stop there.
  std::uint64_t spanned_bytes() const {
    return weft::spanned_bytes({.row_pitch = row_pitch, .slice_pitch = slice_pitch}, extent());
  }

  // As queries report them: zero where the type has no such thing.
  std::uint64_t width() const { return texels[0]; }
  std::uint64_t height() const;
  std::uint64_t depth() const { return type == CL_MEM_OBJECT_IMAGE3D ? texels[2] : 0; }
  std::uint64_t layers() const;
  std::uint64_t reported_slice_pitch() const;

  ImageDescriptor describe(std::uint64_t address) const;
};

}  // namespace weft
