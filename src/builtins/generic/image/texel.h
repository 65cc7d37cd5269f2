// Finding, loading and storing the texels of an image of type T.
#pragma once

#include "format.h"

// clang-format off
//                                 dimensions  array  depth  coordinates
#define SHAPE_image1d_t             1,         0,     0,
#define SHAPE_image1d_buffer_t      1,         0,     0,
#define SHAPE_image1d_array_t       1,         1,     0,     2
#define SHAPE_image2d_t             2,         0,     0,     2
#define SHAPE_image2d_array_t       2,         1,     0,     4
#define SHAPE_image2d_depth_t       2,         0,     1,     2
#define SHAPE_image2d_array_depth_t 2,         1,     1,     4
#define SHAPE_image3d_t             3,         0,     0,     4
// clang-format on

#define SHAPE(column) PICK(column, JOIN(SHAPE_, T), , , )
#define DIMENSIONS SHAPE(COLUMN_0)
#define IS_ARRAY SHAPE(COLUMN_1)
#define IS_DEPTH SHAPE(COLUMN_2)
#define COORDINATES(type) JOIN(type, SHAPE(COLUMN_3))

DECLARE_UNWRAP(T)

// A position is (x, y, slice), where a slice is a 3D image's z or an array's layer.
#if DIMENSIONS == 1 && IS_ARRAY
#define POSITION(type, coordinates) (type##3)(coordinates.x, 0, coordinates.y)
#elif DIMENSIONS == 1
#define POSITION(type, coordinates) (type##3)(coordinates, 0, 0)
#elif DIMENSIONS == 2 && !IS_ARRAY
#define POSITION(type, coordinates) (type##3)(coordinates, 0)
#else
#define POSITION(type, coordinates) coordinates.xyz
#endif

HELPER int3 extent_of(Image image) {
  const int slices = IS_ARRAY ? image->array_size : DIMENSIONS == 3 ? image->depth : 1;
  return (int3)(image->width, DIMENSIONS > 1 ? image->height : 1, slices);
}

HELPER bool is_inside(Image image, int3 at) {
  const uint3 extent = as_uint3(extent_of(image));
  return ((uint)at.x < extent.x) & ((uint)at.y < extent.y) & ((uint)at.z < extent.z);
}

// A pitch is a whole number of texels, so one slice is indexed in 32 bits, which halves a gather.
HELPER global uchar* address_of(Image image, Format format, int3 at) {
  const int texels_in_row = image->row_pitch >> __builtin_ctz(format.texel_bytes);
  global uchar* slice = image->data + at.z * image->slice_pitch;
  return slice + (long)(at.y * texels_in_row + at.x) * format.texel_bytes;
}

// A program's own memory may be aligned only as a channel is. A GPU never uses that in place.
typedef ushort __attribute__((aligned(1))) Unaligned2;
typedef uint __attribute__((aligned(1))) Unaligned4;
typedef uint2 __attribute__((aligned(1))) Unaligned8;
typedef uint4 __attribute__((aligned(1))) Unaligned16;

#define ACCESSES(load_name, store_name, bytes2, bytes4, bytes8, bytes16) \
  HELPER uint4 load_name(const global uchar* p, uint bytes) {            \
    switch (bytes) {                                                     \
      case 1: return (uint4)(*p, 0, 0, 0);                               \
      case 2: return (uint4)(*(const global bytes2*)p, 0, 0, 0);         \
      case 4: return (uint4)(*(const global bytes4*)p, 0, 0, 0);         \
      case 8: return (uint4)(*(const global bytes8*)p, 0, 0);            \
      default: return *(const global bytes16*)p;                         \
    }                                                                    \
  }                                                                      \
  HELPER void store_name(global uchar* p, uint bytes, uint4 words) {     \
    switch (bytes) {                                                     \
      case 1: *p = words.x; break;                                       \
      case 2: *(global bytes2*)p = words.x; break;                       \
      case 4: *(global bytes4*)p = words.x; break;                       \
      case 8: *(global bytes8*)p = words.xy; break;                      \
      default: *(global bytes16*)p = words; break;                       \
    }                                                                    \
  }

ACCESSES(load_aligned, store_aligned, ushort, uint, uint2, uint4)
ACCESSES(load_unaligned, store_unaligned, Unaligned2, Unaligned4, Unaligned8, Unaligned16)

// Outside the image the words are zero, which in every format decodes to its border colour.
HELPER uint4 load_texel(Image image, Format format, int3 at, bool may_be_outside) {
  if (may_be_outside & !is_inside(image, at)) return 0;
  const global uchar* p = address_of(image, format, at);
  return __weft_is_gpu() ? load_aligned(p, format.texel_bytes)
                         : load_unaligned(p, format.texel_bytes);
}

// A texel of up to eight bytes and the next in its row, which is zero in an image one texel wide.
// Small texels leave bits beyond their last channel, which no colour uses.
HELPER uint8 load_neighbours(Image image, Format format, int3 at) {
  const global uchar* p = address_of(image, format, at);
  const uint bytes = format.texel_bytes;
  const uint4 words =
      RARELY(image->width == 1) ? load_unaligned(p, bytes) : load_unaligned(p, 2 * bytes);
  return (uint8)(words, bytes == 8 ? words.zwzw : bytes == 4 ? words.yyyy : words >> 8 * bytes);
}

// A write outside the image is undefined. It is dropped, as programs written on GPUs expect.
HELPER void store_texel(Image image, Format format, int3 at, uint4 words) {
  if (!is_inside(image, at)) return;
  global uchar* p = address_of(image, format, at);
  if (__weft_is_gpu()) {
    store_aligned(p, format.texel_bytes, words);
  } else {
    store_unaligned(p, format.texel_bytes, words);
  }
}
