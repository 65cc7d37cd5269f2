// An image as a kernel sees it. contract/image.hpp declares the same layout, and explains it.
#pragma once

#include "builtin.h"

typedef struct {
  uint channel_order;
  uint channel_type;
  int width;
  int height;
  int depth;
  int array_size;
  global uchar* data;
  ulong row_pitch;
  ulong slice_pitch;
  ulong textures;
} ImageDescriptor;

typedef const __private ImageDescriptor* Image;

// The compiler turns an image into the address of its descriptor, and a sampler into its CLK_
// flags. It then replaces each call of __weft_unwrap by the operand.
BUILTIN QUERY uint __weft_unwrap(sampler_t);

#define DECLARE_UNWRAP(type)                                          \
  BUILTIN QUERY const __private void* __weft_unwrap(read_only type);  \
  BUILTIN QUERY const __private void* __weft_unwrap(write_only type); \
  BUILTIN QUERY const __private void* __weft_unwrap(read_write type);

#define ADDRESS_MODE(sampler) ((sampler) & 0xE)

// Samples with the device's texture units and returns true, if it has them and they can do it.
bool __weft_read_texture_2d(Image image, uint sampler, float2 coordinates, __private float4* color);
bool __weft_read_texture_3d(Image image, uint sampler, float3 coordinates, __private float4* color);
