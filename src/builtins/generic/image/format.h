// How an image's format packs a colour into a texel.
//
// A launch's formats are constants to the compiler, so all that is here folds to the few shifts and
// conversions of one format. Until then it is kept short, because it is inlined for every texel.
#pragma once

#include "image.h"
#include "srgb.h"

// A texel is up to four words, which hold up to four fields: its channels, in the order of memory.
typedef struct {
  uint order;
  uint type;
  uint channel_bits;  // Or 0, if channels of different sizes share one word.
  uint texel_bytes;
  uint4 shifts;
  uint4 widths;
} Format;

HELPER uint channel_count(uint order) {
  switch (order) {
    case CLK_R:
    case CLK_A:
    case CLK_INTENSITY:
    case CLK_LUMINANCE:
    case CLK_DEPTH: return 1;
    case CLK_RG:
    case CLK_RA: return 2;
    default: return 4;
  }
}

HELPER Format format_of(Image image) {
  const uint order = image->channel_order;
  const uint type = image->channel_type;
  const uint channels = channel_count(order);
  switch (type) {
    case CLK_UNORM_SHORT_565: return (Format){order, type, 0, 2, {11, 5, 0, 31}, {5, 6, 5, 1}};
    case CLK_UNORM_SHORT_555: return (Format){order, type, 0, 2, {10, 5, 0, 31}, {5, 5, 5, 1}};
    case CLK_UNORM_INT_101010: return (Format){order, type, 0, 4, {20, 10, 0, 31}, {10, 10, 10, 1}};
    case CLK_SNORM_INT8:
    case CLK_UNORM_INT8:
    case CLK_SIGNED_INT8:
    case CLK_UNSIGNED_INT8: return (Format){order, type, 8, channels, {0, 8, 16, 24}, (uint4)8};
    case CLK_SIGNED_INT32:
    case CLK_UNSIGNED_INT32:
    case CLK_FLOAT: return (Format){order, type, 32, 4 * channels, (uint4)0, (uint4)32};
    default: return (Format){order, type, 16, 2 * channels, {0, 16, 0, 16}, (uint4)16};
  }
}

HELPER bool is_srgb(Format format) {
  return format.order == CLK_sRGBA || format.order == CLK_sBGRA;
}
HELPER bool is_snorm(Format format) {
  return format.type == CLK_SNORM_INT8 || format.type == CLK_SNORM_INT16;
}
HELPER bool is_floating(Format format) {
  return format.type == CLK_FLOAT || format.type == CLK_HALF_FLOAT;
}

HELPER uint4 highest_unsigned(Format format) { return (uint4)UINT_MAX >> (32 - format.widths); }
HELPER int4 highest_signed(Format format) { return as_int4(highest_unsigned(format) >> 1); }
HELPER float4 to_float(int4 values) { return __builtin_convertvector(values, float4); }

// Fields and words.

HELPER uint4 word_of_each_field(Format format, uint4 words) {
  return format.channel_bits == 32 ? words : format.channel_bits == 16 ? words.xxyy : words.xxxx;
}

HELPER uint4 unsigned_fields(Format format, uint4 words) {
  return word_of_each_field(format, words) >> format.shifts & highest_unsigned(format);
}

HELPER int4 signed_fields(Format format, uint4 words) {
  const uint4 spare = 32 - format.widths;
  return as_int4(word_of_each_field(format, words) << (spare - format.shifts)) >> as_int4(spare);
}

HELPER uint4 pack(Format format, uint4 fields) {
  const uint4 placed = (fields & highest_unsigned(format)) << format.shifts;
  const uint2 pairs = placed.even | placed.odd;
  if (format.channel_bits == 32) return placed;
  return format.channel_bits == 16 ? pairs.xyxy : (uint4)(pairs.x | pairs.y);
}

// Fields and colours. Both are given as bits, and `one` is the alpha of a format without any.

HELPER uint4 color_from_fields(Format format, uint4 fields, uint one) {
  switch (format.order) {
    case CLK_R:
    case CLK_DEPTH: return (uint4)(fields.x, 0, 0, one);
    case CLK_A: return (uint4)(0, 0, 0, fields.x);
    case CLK_RG: return (uint4)(fields.xy, 0, one);
    case CLK_RA: return (uint4)(fields.x, 0, 0, fields.y);
    case CLK_RGB: return (uint4)(fields.xyz, one);
    case CLK_INTENSITY: return fields.xxxx;
    case CLK_LUMINANCE: return (uint4)(fields.xxx, one);
    case CLK_BGRA:
    case CLK_sBGRA: return fields.zyxw;
    case CLK_ARGB: return fields.yzwx;
    case CLK_ABGR: return fields.wzyx;
    default: return fields;
  }
}

HELPER uint4 fields_from_color(Format format, uint4 color) {
  switch (format.order) {
    case CLK_A: return color.wwww;
    case CLK_RA: return color.xwxw;
    case CLK_RGB: return (uint4)(color.xyz, 0);
    case CLK_BGRA:
    case CLK_sBGRA: return color.zyxw;
    case CLK_ARGB: return color.wxyz;
    case CLK_ABGR: return color.wzyx;
    default: return color;
  }
}

// Reading floats takes two steps. The second is linear, so a filter does it once, on its result.

HELPER float4 unscaled_fields(Format format, uint4 words) {
  if (format.type == CLK_FLOAT) return as_float4(words);
  if (is_snorm(format))
    return to_float(GREATER(signed_fields(format, words), -highest_signed(format)));
  const uint4 fields = unsigned_fields(format, words);
  if (format.type == CLK_HALF_FLOAT) {
    return __builtin_convertvector(as_half4(__builtin_convertvector(fields, ushort4)), float4);
  }
  if (is_srgb(format)) {
    return (float4)(linear_from_srgb[fields.x], linear_from_srgb[fields.y],
                    linear_from_srgb[fields.z], (int)fields.w);
  }
  return to_float(as_int4(fields));
}

// The field that stands for 1.0 in a normalised format.
HELPER float4 full_scale(Format format) {
  return to_float(is_snorm(format) ? highest_signed(format) : as_int4(highest_unsigned(format)));
}

// For every field width in use, the highest value times its rounded reciprocal is exactly 1.
HELPER float4 color_from_unscaled(Format format, float4 fields) {
  const float4 scale = 1 / full_scale(format);
  if (is_srgb(format)) {
    fields.w *= scale.w;
  } else if (!is_floating(format)) {
    fields *= scale;
  }
  return as_float4(color_from_fields(format, as_uint4(fields), as_uint(1.0f)));
}

// A NaN gives `low`.
#define LIMIT(type)                                \
  HELPER type limit(type x, type low, type high) { \
    const type raised = x > low ? x : low;         \
    return raised < high ? raised : high;          \
  }
LIMIT(float)
LIMIT(float4)

HELPER uint4 normalized_fields(Format format, float4 values) {
  const float4 full = full_scale(format);
  if (is_snorm(format)) {
    values = limit(values == values ? values * full : (float4)0, -full - 1, full);
  } else {
    values = limit(values, (float4)0, (float4)1);
    if (is_srgb(format)) {
      UNROLLED
      for (int i = 0; i < 3; i++) values[i] = srgb_from_linear(values[i]);
    }
    values *= full;
  }
  return as_uint4(__builtin_convertvector(__builtin_elementwise_rint(values), int4));
}

HELPER uint4 encode(Format format, float4 color) {
  const float4 values = as_float4(fields_from_color(format, as_uint4(color)));
  if (format.type == CLK_FLOAT) return as_uint4(values);
  if (format.type == CLK_HALF_FLOAT) {
    const ushort4 halves = as_ushort4(__builtin_convertvector(values, half4));
    return pack(format, __builtin_convertvector(halves, uint4));
  }
  return pack(format, normalized_fields(format, values));
}

HELPER uint4 encode(Format format, int4 color) {
  const int4 saturated = GREATER(LESSER(color, highest_signed(format)), ~highest_signed(format));
  return pack(format, fields_from_color(format, as_uint4(saturated)));
}

HELPER uint4 encode(Format format, uint4 color) {
  return pack(format, fields_from_color(format, LESSER(color, highest_unsigned(format))));
}
