// The integer functions, and the extended bit operations.
#include "builtin.h"

BUILTIN T min(T x, T y) { return LESSER(x, y); }
BUILTIN T max(T x, T y) { return GREATER(x, y); }
BUILTIN T clamp(T x, T low, T high) { return min(max(x, low), high); }

BUILTIN UNSIGNED abs(T x) {
#if IS_SIGNED
  return __builtin_elementwise_abs(x);
#else
  return x;
#endif
}

BUILTIN UNSIGNED abs_diff(T x, T y) { return (UNSIGNED)max(x, y) - (UNSIGNED)min(x, y); }

BUILTIN T add_sat(T x, T y) { return __builtin_elementwise_add_sat(x, y); }
BUILTIN T sub_sat(T x, T y) { return __builtin_elementwise_sub_sat(x, y); }

BUILTIN T hadd(T x, T y) { return (x & y) + ((x ^ y) >> 1); }
BUILTIN T rhadd(T x, T y) { return (x | y) - ((x ^ y) >> 1); }

BUILTIN T clz(T x) { return __builtin_clzg((UNSIGNED)x, BITS); }
BUILTIN T ctz(T x) { return __builtin_ctzg((UNSIGNED)x, BITS); }
BUILTIN T popcount(T x) { return __builtin_elementwise_popcount(x); }
BUILTIN T rotate(T x, T count) { return __builtin_elementwise_fshl(x, x, count); }

#if BITS < 64

#define DOUBLED_char short
#define DOUBLED_uchar ushort
#define DOUBLED_short int
#define DOUBLED_ushort uint
#define DOUBLED_int long
#define DOUBLED_uint ulong
#define DOUBLED JOIN(DOUBLED_, T)

BUILTIN DOUBLED upsample(T high, UNSIGNED low) { return (ulong)high << BITS | low; }

BUILTIN T mul_hi(T x, T y) { return (DOUBLED)x * (DOUBLED)y >> BITS; }

BUILTIN T mad_sat(T x, T y, T z) {
  const DOUBLED exact = (DOUBLED)x * (DOUBLED)y + z;
  return LESSER(GREATER(exact, (DOUBLED)LOWEST), (DOUBLED)HIGHEST);
}

#else

// Built from 32-bit halves, since vector units have no wider multiplication.
HELPER ulong unsigned_high_product(ulong x, ulong y) {
  const ulong x_low = (uint)x, x_high = x >> 32;
  const ulong y_low = (uint)y, y_high = y >> 32;
  const ulong first = x_high * y_low + (x_low * y_low >> 32);
  const ulong second = x_low * y_high + (uint)first;
  return x_high * y_high + (first >> 32) + (second >> 32);
}

BUILTIN T mul_hi(T x, T y) {
  // Read as unsigned, a negative factor is 2^64 too large, which adds the other to the high half.
  return unsigned_high_product(x, y) - (x < 0 ? y : 0) - (y < 0 ? x : 0);
}

BUILTIN T mad_sat(T x, T y, T z) {
  const ulong low = (ulong)x * (ulong)y + (ulong)z;
  const T high = (ulong)mul_hi(x, y) + (low < (ulong)z) - (z < 0);
  const T high_if_it_fits = (T)low < 0 ? -1 : 0;
  const T limit = high < 0 ? LOWEST : HIGHEST;
  return high == high_if_it_fits ? low : limit;
}

#endif

BUILTIN T mad_hi(T x, T y, T z) { return (UNSIGNED)mul_hi(x, y) + (UNSIGNED)z; }

#if BITS == 32
// Operands beyond 24 bits give an implementation-defined result: here, that of a full product.
BUILTIN T mul24(T x, T y) { return (uint)x * (uint)y; }
BUILTIN T mad24(T x, T y, T z) { return (uint)x * (uint)y + (uint)z; }
#endif

BUILTIN T bit_reverse(T x) { return __builtin_elementwise_bitreverse(x); }

HELPER UNSIGNED low_bits(uint count) { return (count < BITS ? (UNSIGNED)1 << count : 0) - 1; }

BUILTIN T bitfield_insert(T base, T insert, uint offset, uint count) {
  const UNSIGNED field = low_bits(count) << offset;
  return (base & ~field) | ((UNSIGNED)insert << offset & field);
}

BUILTIN UNSIGNED bitfield_extract_unsigned(T base, uint offset, uint count) {
  return (UNSIGNED)base >> offset & low_bits(count);
}

BUILTIN SIGNED bitfield_extract_signed(T base, uint offset, uint count) {
  const SIGNED at_top = (UNSIGNED)base << (BITS - offset - count);
  return count == 0 ? 0 : at_top >> (BITS - count);
}
