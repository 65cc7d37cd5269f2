// Filtered reads of images, by the texture units. devices/cuda/textures.hpp makes their table.
#include "image.h"

// An unfiltered read must pick its texel exactly, and costs only a load in software.
HELPER bool is_filtered_by_hardware(Image image, uint sampler) {
  return (sampler & CLK_FILTER_LINEAR) && image->textures != 0;
}

HELPER float4 fetch(Image image, uint sampler, float x, float y) {
  const ulong texture = ((constant ulong*)image->textures)[sampler & 0xF];
  float first, second, third, fourth;
  // For the "r" in the constraints, see compiler/frontend/ptx_constraints.hpp.
  __asm("tex.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];"
        : "=rf"(first), "=rf"(second), "=rf"(third), "=rf"(fourth)
        : "l"(texture), "f"(x), "f"(y));

  switch (image->channel_order) {
    case CLK_R: return (float4)(first, 0, 0, 1);
    case CLK_RG: return (float4)(first, second, 0, 1);
    case CLK_BGRA: return (float4)(third, second, first, fourth);
    default: return (float4)(first, second, third, fourth);
  }
}

bool __weft_read_texture_2d(Image image, uint sampler, float2 coordinates,
                            __private float4* color) {
  if (!is_filtered_by_hardware(image, sampler)) return false;
  *color = fetch(image, sampler, coordinates.x, coordinates.y);
  return true;
}

HELPER float within(float x, float low, float high) {
  return __builtin_elementwise_minnum(__builtin_elementwise_maxnum(x, low), high);
}

// The texture is the image's slices, one below the other. The hardware filters within two of them,
// and clamping here keeps it from reaching into a third.
bool __weft_read_texture_3d(Image image, uint sampler, float3 coordinates,
                            __private float4* color) {
  if (!is_filtered_by_hardware(image, sampler)) return false;
  const uint mode = ADDRESS_MODE(sampler);
  if (mode != CLK_ADDRESS_CLAMP_TO_EDGE && mode != CLK_ADDRESS_NONE) return false;
  const float3 extent = (float3)(image->width, image->height, image->depth);
  const float3 at = sampler & CLK_NORMALIZED_COORDS_TRUE ? coordinates * extent : coordinates;
  const float y = within(at.y, 0.5f, extent.y - 0.5f);
  const float z = within(at.z - 0.5f, 0, extent.z - 1);
  const float slice = __builtin_elementwise_floor(z);

  // Below the last slice the hardware clamps, and what it finds there has no weight.
  const float row = __builtin_elementwise_fma(slice, extent.y, y);
  const float4 near = fetch(image, CLK_ADDRESS_CLAMP_TO_EDGE, at.x, row);
  const float4 far = fetch(image, CLK_ADDRESS_CLAMP_TO_EDGE, at.x, row + extent.y);
  *color = __builtin_elementwise_fma(far - near, (float4)(z - slice), near);
  return true;
}
