// Conversions to the floating type T, in each rounding mode.
//
// The processor rounds to nearest. A directed mode compares that result with the source, and steps
// to the neighbouring number if it lies on the wrong side.
#include "builtin.h"

#define CONVERT(suffix) JOIN(JOIN(convert_, T), suffix)

#define SIGNIFICANT_BITS (BITS == 16 ? HALF_MANT_DIG : BITS == 32 ? FLT_MANT_DIG : DBL_MANT_DIG)

typedef struct {
  T value;
  bool too_high;
  bool too_low;
} Nearest;

// Numbers of one sign are ordered as their bits are, from zero to infinity.
HELPER bool is_negative(T x) { return (SIGNED)BITS_OF(x) < 0; }
HELPER T step_up(T x) { return FROM_BITS(BITS_OF(x) + (is_negative(x) ? -1 : 1)); }
HELPER T step_down(T x) { return FROM_BITS(BITS_OF(x) + (is_negative(x) ? 1 : -1)); }

HELPER T round_up(Nearest near) { return near.too_low ? step_up(near.value) : near.value; }
HELPER T round_down(Nearest near) { return near.too_high ? step_down(near.value) : near.value; }

HELPER T round_to_zero(Nearest near) {
  const bool too_far = is_negative(near.value) ? near.too_low : near.too_high;
  return FROM_BITS(BITS_OF(near.value) - too_far);
}

HELPER Nearest nearest(double x) {
#if BITS == 16
  // Few processors convert double to half. Rounding to a float whose last bit is odd unless it is
  // exact makes the second rounding give what a single one would.
  const float single = x;
  const bool too_far = __builtin_fabs(single) > __builtin_fabs(x);
  const T value = as_float((as_uint(single) - too_far) | __builtin_islessgreater(single, x));
#else
  const T value = x;
#endif
  return (Nearest){value, value > x, value < x};
}

HELPER Nearest nearest(float x) {
  const T value = x;
  return (Nearest){value, value > x, value < x};
}

HELPER Nearest nearest(half x) { return (Nearest){x, false, false}; }

// The rounded value may lie outside the range of the source, where it cannot be converted back.
#define NEAREST_TO_INTEGER(source)                                               \
  HELPER Nearest nearest(source x) {                                             \
    const T value = (WORKING)x;                                                  \
    if (8 * sizeof x <= SIGNIFICANT_BITS) return (Nearest){value, false, false}; \
    const bool over = value >= 2 * (WORKING)(HIGHEST_OF(source) / 2 + 1);        \
    const bool under = value < (WORKING)LOWEST_OF(source);                       \
    const source back = (over | under) ? x : (source)(WORKING)value;             \
    return (Nearest){value, over | (back > x), under | (back < x)};              \
  }

#define FROM_FLOAT(source)                                                \
  BUILTIN T CONVERT()(source x) { return nearest(x).value; }              \
  BUILTIN T CONVERT(_rte)(source x) { return nearest(x).value; }          \
  BUILTIN T CONVERT(_rtz)(source x) { return round_to_zero(nearest(x)); } \
  BUILTIN T CONVERT(_rtp)(source x) { return round_up(nearest(x)); }      \
  BUILTIN T CONVERT(_rtn)(source x) { return round_down(nearest(x)); }

#define FROM_INTEGER(source) NEAREST_TO_INTEGER(source) FROM_FLOAT(source)

FROM_INTEGER(char)
FROM_INTEGER(uchar)
FROM_INTEGER(short)
FROM_INTEGER(ushort)
FROM_INTEGER(int)
FROM_INTEGER(uint)
FROM_INTEGER(long)
FROM_INTEGER(ulong)
FROM_FLOAT(half)
FROM_FLOAT(float)
FROM_FLOAT(double)
