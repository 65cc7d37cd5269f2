// read_imagef and its kin, for an image of type T. Only floats at float coordinates are filtered.
#include "sampler.h"

HELPER float4 readf(Image image, uint sampler, int3 position) {
  const Format format = format_of(image);
  const uint4 words = nearest_texel(image, format, sampler, position);
  return color_from_unscaled(format, unscaled_fields(format, words));
}

HELPER float4 readf(Image image, uint sampler, float3 position) {
  float4 color;
  if (DIMENSIONS == 2 && !IS_ARRAY && __weft_read_texture_2d(image, sampler, position.xy, &color)) {
    return color;
  }
  if (DIMENSIONS == 3 && __weft_read_texture_3d(image, sampler, position, &color)) return color;
  const Format format = format_of(image);
  if (sampler & CLK_FILTER_LINEAR) {
    return color_from_unscaled(format, blend_texels(image, format, sampler, position));
  }
  const uint4 words = nearest_texel(image, format, sampler, position);
  return color_from_unscaled(format, unscaled_fields(format, words));
}

#define INTEGER_READS(position_type)                                                               \
  HELPER int4 readi(Image image, uint sampler, position_type position) {                           \
    const Format format = format_of(image);                                                        \
    const int4 fields = signed_fields(format, nearest_texel(image, format, sampler, position));    \
    return as_int4(color_from_fields(format, as_uint4(fields), 1));                                \
  }                                                                                                \
  HELPER uint4 readui(Image image, uint sampler, position_type position) {                         \
    const Format format = format_of(image);                                                        \
    const uint4 fields = unsigned_fields(format, nearest_texel(image, format, sampler, position)); \
    return color_from_fields(format, fields, 1);                                                   \
  }

INTEGER_READS(int3)
INTEGER_READS(float3)

#define NO_SAMPLER (CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST)

// Defines the overloads of `name`, which gives `finish` the colour that `read` returns.
#define READS(result, name, read, finish)                                                   \
  BUILTIN result name(read_only T image, sampler_t sampler, COORDINATES(float) at) {        \
    return finish(read(__weft_unwrap(image), __weft_unwrap(sampler), POSITION(float, at))); \
  }                                                                                         \
  BUILTIN result name(read_only T image, sampler_t sampler, COORDINATES(int) at) {          \
    return finish(read(__weft_unwrap(image), __weft_unwrap(sampler), POSITION(int, at)));   \
  }                                                                                         \
  BUILTIN result name(read_only T image, COORDINATES(int) at) {                             \
    return finish(read(__weft_unwrap(image), NO_SAMPLER, POSITION(int, at)));               \
  }                                                                                         \
  BUILTIN result name(read_write T image, COORDINATES(int) at) {                            \
    return finish(read(__weft_unwrap(image), NO_SAMPLER, POSITION(int, at)));               \
  }

HELPER float to_depth(float4 color) { return color.x; }
HELPER half4 to_half(float4 color) { return __builtin_convertvector(color, half4); }

#if IS_DEPTH
READS(float, read_imagef, readf, to_depth)
#else
READS(float4, read_imagef, readf, )
READS(half4, read_imageh, readf, to_half)
READS(int4, read_imagei, readi, )
READS(uint4, read_imageui, readui, )
#endif
