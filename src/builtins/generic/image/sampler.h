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
  // Beyond the outermost centres one texel has all the weight. The other is still its neighbour.
  const float inside = limit(u, 0.0f, (float)(size - 1));
  const int first = LESSER((int)inside, GREATER(size - 2, 0));
  return (Span){first, first + (size > 1), inside - first};
}

// A texel without weight must not count, even if it is infinite or NaN.
HELPER float4 add_weighted(Format format, float4 sum, uint4 words, float weight) {
  const float4 fields = unscaled_fields(format, is_floating(format) && weight == 0 ? 0 : words);
  UNROLLED
  for (int i = 0; i < 4; i++) sum[i] = multiply_add(fields[i], weight, sum[i]);
  return sum;
}

// The two texels that `span` covers in the row of `at`. A CPU's time goes on loading lane by lane,
// so it takes neighbours in one load.
HELPER uint8 load_span(Image image, Format format, uint sampler, int3 at, Span span) {
  const int3 first = (int3)(span.first, at.yz);
  const bool are_neighbours = !has_border(sampler) && !repeats(sampler);
  if (are_neighbours && format.texel_bytes <= 8 && !__weft_is_gpu()) {
    return load_neighbours(image, format, first);
  }
  return (uint8)(load_texel(image, format, first, has_border(sampler)),
                 load_texel(image, format, (int3)(span.second, at.yz), has_border(sampler)));
}

// Gives unscaled fields. The bits of `row` choose between the two texels on the axes beyond x.
HELPER float4 blend_texels(Image image, Format format, uint sampler, float3 position) {
  const int3 extent = extent_of(image);
  Span spans[DIMENSIONS];
  UNROLLED
  for (int i = 0; i < DIMENSIONS; i++) spans[i] = span_around(sampler, position[i], extent[i]);

  int3 at = (int3)(0, 0, IS_ARRAY ? nearest_layer(image, position.z) : 0);
  float4 sum = -0.0f;
  UNROLLED
  for (int row = 0; row < 1 << (DIMENSIONS - 1); row++) {
    float weight = 1;
    UNROLLED
    for (int i = 1; i < DIMENSIONS; i++) {
      const bool is_second = row >> (i - 1) & 1;
      at[i] = is_second ? spans[i].second : spans[i].first;
      weight *= is_second ? spans[i].share : 1 - spans[i].share;
    }
    const uint8 texels = load_span(image, format, sampler, at, spans[0]);
    sum = add_weighted(format, sum, texels.lo, weight * (1 - spans[0].share));
    sum = add_weighted(format, sum, texels.hi, weight * spans[0].share);
  }
  return sum;
}
