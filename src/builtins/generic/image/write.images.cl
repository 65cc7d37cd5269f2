// write_imagef and its kin, and the queries, for an image of type T.
#include "texel.h"

HELPER uint4 encode(Format format, float depth) { return encode(format, (float4)depth); }

HELPER uint4 encode(Format format, half4 color) {
  return encode(format, __builtin_convertvector(color, float4));
}

#define WRITE(access, name, type)                                                        \
  BUILTIN void name(access T image, COORDINATES(int) at, type color) {                   \
    const Format format = format_of(__weft_unwrap(image));                               \
    store_texel(__weft_unwrap(image), format, POSITION(int, at), encode(format, color)); \
  }

#define WRITES(name, type) WRITE(write_only, name, type) WRITE(read_write, name, type)

#if IS_DEPTH
WRITES(write_imagef, float)
#else
WRITES(write_imagef, float4)
WRITES(write_imageh, half4)
WRITES(write_imagei, int4)
WRITES(write_imageui, uint4)
#endif

#define QUERIES(result, name, answer)                                                 \
  HELPER result name##_of(Image image) { return answer; }                             \
  BUILTIN result name(read_only T image) { return name##_of(__weft_unwrap(image)); }  \
  BUILTIN result name(write_only T image) { return name##_of(__weft_unwrap(image)); } \
  BUILTIN result name(read_write T image) { return name##_of(__weft_unwrap(image)); }

QUERIES(int, get_image_channel_order, image->channel_order)
QUERIES(int, get_image_channel_data_type, image->channel_type)
QUERIES(int, get_image_width, image->width)

#if DIMENSIONS == 2
QUERIES(int, get_image_height, image->height)
QUERIES(int2, get_image_dim, extent_of(image).xy)
#elif DIMENSIONS == 3
QUERIES(int, get_image_height, image->height)
QUERIES(int, get_image_depth, image->depth)
QUERIES(int4, get_image_dim, ((int4)(extent_of(image), 0)))
#endif

#if IS_ARRAY
QUERIES(size_t, get_image_array_size, image->array_size)
#endif
