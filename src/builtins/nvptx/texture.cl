// Filtered reads of 2D images, by the texture units. devices/cuda/textures.hpp makes the table.
#include "image.h"

bool __weft_read_texture_2d(Image image, uint sampler, float2 coordinates,
                            __private float4* color) {
  // An unfiltered read must pick its texel exactly, and costs only a load in software.
  if (!(sampler & CLK_FILTER_LINEAR) || image->textures == 0) return false;

  const ulong texture = ((constant ulong*)image->textures)[sampler & 0xF];
  float first, second, third, fourth;
  // For the "r" in the constraints, see compiler/frontend/ptx_constraints.hpp.
  __asm("tex.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];"
        : "=rf"(first), "=rf"(second), "=rf"(third), "=rf"(fourth)
        : "l"(texture), "f"(coordinates.x), "f"(coordinates.y));

  const uint order = image->channel_order;
  if (order == CLK_R) {
    *color = (float4)(first, 0, 0, 1);
  } else if (order == CLK_RG) {
    *color = (float4)(first, second, 0, 1);
  } else if (order == CLK_BGRA) {
    *color = (float4)(third, second, first, fourth);
  } else {
    *color = (float4)(first, second, third, fourth);
  }
  return true;
}
