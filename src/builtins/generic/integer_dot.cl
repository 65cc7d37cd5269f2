// Dot products of four 8-bit integers, as vectors or packed into a uint.
#include "builtin.h"

// `signs` names the signedness of the operands, and `result` is signed if either is.
#define DOT_PRODUCTS(signs, result, left, right)                                                \
  BUILTIN result dot(left a, right b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; } \
  BUILTIN result dot_acc_sat(left a, right b, result sum) {                                     \
    return __builtin_elementwise_add_sat(dot(a, b), sum);                                       \
  }                                                                                             \
  BUILTIN result dot_4x8packed_##signs##_##result(uint a, uint b) {                             \
    return dot(as_##left(a), as_##right(b));                                                    \
  }                                                                                             \
  BUILTIN result dot_acc_sat_4x8packed_##signs##_##result(uint a, uint b, result sum) {         \
    return dot_acc_sat(as_##left(a), as_##right(b), sum);                                       \
  }

DOT_PRODUCTS(uu, uint, uchar4, uchar4)
DOT_PRODUCTS(ss, int, char4, char4)
DOT_PRODUCTS(us, int, uchar4, char4)
DOT_PRODUCTS(su, int, char4, uchar4)
