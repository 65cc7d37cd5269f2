// Image formats: which exist, which the devices support, and how a colour is stored in each.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "contract/opencl.hpp"

namespace weft {

/// The bytes in a texel, or zero if the spec has no such format.
std::uint32_t texel_size(const cl_image_format& format);

bool is_supported(const cl_image_format& format, cl_mem_object_type type, cl_mem_flags flags);

std::vector<cl_image_format> supported_formats(cl_mem_object_type type, cl_mem_flags flags);

/// A texel of a supported format, as write_image would store clEnqueueFillImage's `colour`.
std::array<std::byte, 16> encode_texel(const cl_image_format& format, const void* colour);

}  // namespace weft
