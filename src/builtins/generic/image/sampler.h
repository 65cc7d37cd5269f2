// Addressing and filtering, by the formulae of the specification's chapter on them.
//
// CLK_ADDRESS_NONE promises coordinates within the image. Others still read no memory outside it.
#pragma once

#include "texel.h"

HELPER bool has_border(uint sampler) { return ADDRESS_MODE(sampler) == CLK_ADDRESS_CLAMP; }
HELPER bool repeats(uint sampler) { return ADDRESS_MODE(sampler) == CLK_ADDRESS_REPEAT; }

// A coordinate in texels, folded into the image if the sampler repeats it.
HELPER float in_texels(uint sampler, float s, int size) {
  switch (ADDRESS_MODE(sampler)) {
    case CLK_ADDRESS_REPEAT: return (s - __builtin_floorf(s)) * size;
    case CLK_ADDRESS_MIRRORED_REPEAT: return __builtin_fabsf(s - 2 * __builtin_rintf(s / 2)) * size;
    default: return sampler & CLK_NORMALIZED_COORDS_TRUE ? s * size : s;
  }
}

HELPER int nearest_index(uint sampler, float s, int size) {
  const float u = in_texels(sampler, s, size);
  if (has_border(sampler)) return __builtin_floorf(limit(u, -1.0f, (float)size));
  if (repeats(sampler)) return u < size ? (int)u : 0;
  return limit(u, 0.0f, (float)(size - 1));
}

HELPER int nearest_layer(Image image, float layer) {
  return __builtin_rintf(limit(layer, 0.0f, (float)(image->array_size - 1)));
}

HELPER uint4 nearest_texel(Image image, Format format, uint sampler, float3 position) {
  const int3 extent = extent_of(image);
  int3 at = 0;
  UNROLLED
  for (int i = 0; i < DIMENSIONS; i++) at[i] = nearest_index(sampler, position[i], extent[i]);
  if (IS_ARRAY) at.z = nearest_layer(image, position.z);
  return load_texel(image, format, at, has_border(sampler));
}

HELPER uint4 nearest_texel(Image image, Format format, uint sampler, int3 position) {
  const int3 clamped = GREATER(LESSER(position, extent_of(image) - 1), (int3)0);
  const bool to_edge = ADDRESS_MODE(sampler) == CLK_ADDRESS_CLAMP_TO_EDGE;
  int3 at = 0;
  UNROLLED
  for (int i = 0; i < DIMENSIONS; i++) at[i] = to_edge ? clamped[i] : position[i];
  if (IS_ARRAY) at.z = clamped.z;
  return load_texel(image, format, at, !to_edge);
}

// The two texels on one axis that a linear filter blends, and the weight of the second.
typedef struct {
  int first;
  int second;
  float share;
} Span;

HELPER Span span_around(uint sampler, float s, int size) {
  const float u = in_texels(sampler, s, size) - 0.5f;
  if (has_border(sampler) || repeats(sampler)) {
    const float near = limit(u, -1.0f, (float)size);
    const int first = __builtin_floorf(near);
    const float share = near - __builtin_floorf(near);
    if (has_border(sampler)) return (Span){first, first + 1, share};
    return (Span){first < 0 ? size - 1 : first, first + 1 < size ? first + 1 : 0, share};
  }
  // Beyond the outermost centres both texels are the same one, so clamping u changes nothing.
  const float inside = limit(u, 0.0f, (float)(size - 1));
  const int first = inside;
  return (Span){first, LESSER(first + 1, size - 1), inside - first};
}

HELPER float4 add_weighted(float4 sum, float4 fields, float weight) {
  UNROLLED
  for (int i = 0; i < 4; i++) sum[i] = multiply_add(fields[i], weight, sum[i]);
  return sum;
}

// Gives unscaled fields. Bit i of a corner chooses between the two texels on axis i.
HELPER float4 blend_texels(Image image, Format format, uint sampler, float3 position) {
  const int3 extent = extent_of(image);
  Span spans[DIMENSIONS];
  UNROLLED
  for (int i = 0; i < DIMENSIONS; i++) spans[i] = span_around(sampler, position[i], extent[i]);

  int3 at = (int3)(0, 0, IS_ARRAY ? nearest_layer(image, position.z) : 0);
  float4 sum = 0;
  UNROLLED
  for (int corner = 0; corner < 1 << DIMENSIONS; corner++) {
    float weight = 1;
    UNROLLED
    for (int i = 0; i < DIMENSIONS; i++) {
      const bool is_second = corner >> i & 1;
      at[i] = is_second ? spans[i].second : spans[i].first;
      weight *= is_second ? spans[i].share : 1 - spans[i].share;
    }
    const float4 fields =
        unscaled_fields(format, load_texel(image, format, at, has_border(sampler)));
    sum = corner == 0 ? fields * weight : add_weighted(sum, fields, weight);
  }
  return sum;
}
