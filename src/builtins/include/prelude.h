// Declares the builtins that Clang's own table lacks. Every program is compiled after this file, so
// it is short, and names no parameter that a program's macros could rewrite.

#ifdef cl_intel_subgroups

#define __WEFT_SHARED __attribute__((__overloadable__, __convergent__))

#define __WEFT_SHUFFLES(type)                                          \
  type __WEFT_SHARED intel_sub_group_shuffle(type, unsigned);          \
  type __WEFT_SHARED intel_sub_group_shuffle_xor(type, unsigned);      \
  type __WEFT_SHARED intel_sub_group_shuffle_up(type, type, unsigned); \
  type __WEFT_SHARED intel_sub_group_shuffle_down(type, type, unsigned);

#define __WEFT_SHUFFLES_OF_WIDTH(n) \
  __WEFT_SHUFFLES(float##n) __WEFT_SHUFFLES(int##n) __WEFT_SHUFFLES(uint##n)

__WEFT_SHUFFLES_OF_WIDTH()
__WEFT_SHUFFLES_OF_WIDTH(2)
__WEFT_SHUFFLES_OF_WIDTH(3)
__WEFT_SHUFFLES_OF_WIDTH(4)
__WEFT_SHUFFLES_OF_WIDTH(8)
__WEFT_SHUFFLES_OF_WIDTH(16)
__WEFT_SHUFFLES(long)
__WEFT_SHUFFLES(ulong)

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__WEFT_SHUFFLES(double)
__WEFT_SHUFFLES(half)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable

#define __WEFT_BLOCKS(n)                                                                    \
  uint##n __WEFT_SHARED intel_sub_group_block_read##n(const __global uint*);                \
  uint##n __WEFT_SHARED intel_sub_group_block_read##n(__read_only image2d_t, int2);         \
  void __WEFT_SHARED intel_sub_group_block_write##n(__global uint*, uint##n);               \
  void __WEFT_SHARED intel_sub_group_block_write##n(__write_only image2d_t, int2, uint##n); \
  __WEFT_READ_WRITE_BLOCKS(n)

#ifdef __opencl_c_read_write_images
#define __WEFT_READ_WRITE_BLOCKS(n)                                                  \
  uint##n __WEFT_SHARED intel_sub_group_block_read##n(__read_write image2d_t, int2); \
  void __WEFT_SHARED intel_sub_group_block_write##n(__read_write image2d_t, int2, uint##n);
#else
#define __WEFT_READ_WRITE_BLOCKS(n)
#endif

__WEFT_BLOCKS()
__WEFT_BLOCKS(2)
__WEFT_BLOCKS(4)
__WEFT_BLOCKS(8)

#endif
