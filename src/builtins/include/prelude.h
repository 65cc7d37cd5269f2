// Declares the builtins that Clang's own table lacks. Every program is compiled after this file, so
// it is short, and names no parameter that a program's macros could rewrite.

// Programs use these types without asking, and other compilers let them.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#ifdef __WEFT_LENIENT
#pragma OPENCL EXTENSION cl_clang_storage_class_specifiers : enable
#pragma OPENCL EXTENSION __cl_clang_bitfields : enable
// Other compilers take these for 64 bits too.
#define atomic_add atom_add
#define atomic_sub atom_sub
#define atomic_inc atom_inc
#define atomic_dec atom_dec
#define atomic_min atom_min
#define atomic_max atom_max
#define atomic_and atom_and
#define atomic_or atom_or
#define atomic_xor atom_xor
#define atomic_cmpxchg atom_cmpxchg
#endif

#ifdef __WEFT_MAY_USE_INTEL_SUBGROUPS

#define __WEFT_SHARED __attribute__((__overloadable__, __convergent__))

#define __WEFT_SHUFFLES(type)                                          \
  type __WEFT_SHARED intel_sub_group_shuffle(type, unsigned);          \
  type __WEFT_SHARED intel_sub_group_shuffle_xor(type, unsigned);      \
  type __WEFT_SHARED intel_sub_group_shuffle_up(type, type, unsigned); \
  type __WEFT_SHARED intel_sub_group_shuffle_down(type, type, unsigned);

#define __WEFT_BROADCAST(type) type __WEFT_SHARED intel_sub_group_broadcast(type, unsigned);

#define __WEFT_UP_TO_8(declare, type) \
  declare(type) declare(type##2) declare(type##3) declare(type##4) declare(type##8)

#define __WEFT_SHUFFLES_OF_ALL_WIDTHS(type) \
  __WEFT_UP_TO_8(__WEFT_SHUFFLES, type) __WEFT_SHUFFLES(type##16)

__WEFT_SHUFFLES_OF_ALL_WIDTHS(float)
__WEFT_SHUFFLES_OF_ALL_WIDTHS(int)
__WEFT_SHUFFLES_OF_ALL_WIDTHS(uint)
__WEFT_SHUFFLES(long)
__WEFT_SHUFFLES(ulong)
__WEFT_SHUFFLES(double)
__WEFT_SHUFFLES_OF_ALL_WIDTHS(half)  // The extension has only the scalar, but CLBlast wants more.

#define __WEFT_COMBINATIONS(type, operation)                          \
  type __WEFT_SHARED intel_sub_group_reduce##operation(type);         \
  type __WEFT_SHARED intel_sub_group_scan_inclusive##operation(type); \
  type __WEFT_SHARED intel_sub_group_scan_exclusive##operation(type);

#define __WEFT_NARROW(type)              \
  __WEFT_SHUFFLES_OF_ALL_WIDTHS(type)    \
  __WEFT_UP_TO_8(__WEFT_BROADCAST, type) \
  __WEFT_COMBINATIONS(type, _add) __WEFT_COMBINATIONS(type, _min) __WEFT_COMBINATIONS(type, _max)

__WEFT_NARROW(char)
__WEFT_NARROW(uchar)
__WEFT_NARROW(short)
__WEFT_NARROW(ushort)

#define __WEFT_BLOCKS(name, type, n)                                                \
  type##n __WEFT_SHARED intel_sub_group_block_read##name##n(const __global type*);  \
  void __WEFT_SHARED intel_sub_group_block_write##name##n(__global type*, type##n); \
  __WEFT_IMAGE_BLOCKS(name##n, type##n, __read_only, __write_only)                  \
  __WEFT_READ_WRITE_BLOCKS(name##n, type##n)

#define __WEFT_IMAGE_BLOCKS(name, type, reads, writes)                        \
  type __WEFT_SHARED intel_sub_group_block_read##name(reads image2d_t, int2); \
  void __WEFT_SHARED intel_sub_group_block_write##name(writes image2d_t, int2, type);

#ifdef __opencl_c_read_write_images
#define __WEFT_READ_WRITE_BLOCKS(name, type) \
  __WEFT_IMAGE_BLOCKS(name, type, __read_write, __read_write)
#else
#define __WEFT_READ_WRITE_BLOCKS(name, type)
#endif

#define __WEFT_BLOCKS_UP_TO_8(name, type) \
  __WEFT_BLOCKS(name, type, )             \
  __WEFT_BLOCKS(name, type, 2) __WEFT_BLOCKS(name, type, 4) __WEFT_BLOCKS(name, type, 8)

__WEFT_BLOCKS_UP_TO_8(, uint)
__WEFT_BLOCKS_UP_TO_8(_ui, uint)
__WEFT_BLOCKS_UP_TO_8(_ul, ulong)
__WEFT_BLOCKS_UP_TO_8(_us, ushort)
__WEFT_BLOCKS_UP_TO_8(_uc, uchar)
__WEFT_BLOCKS(_us, ushort, 16)
__WEFT_BLOCKS(_uc, uchar, 16)
__WEFT_BLOCKS(_ul, ulong, 16)

#endif
