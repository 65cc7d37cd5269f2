// The math functions that are an instruction or a few: signs, rounding, extremes and neighbours.
#include "builtin.h"

#define SIGN_MASK ((UNSIGNED)1 << (BITS - 1))

BUILTIN T fabs(T x) { return __builtin_elementwise_abs(x); }
BUILTIN T copysign(T x, T y) { return __builtin_elementwise_copysign(x, y); }
BUILTIN T sqrt(T x) { return __builtin_elementwise_sqrt(x); }

BUILTIN T mad(T a, T b, T c) {
#pragma OPENCL FP_CONTRACT ON
  return a * b + c;
}

#if BITS > 16
BUILTIN T fma(T a, T b, T c) { return __builtin_elementwise_fma(a, b, c); }
#endif

BUILTIN T floor(T x) { return __builtin_elementwise_floor(x); }
BUILTIN T ceil(T x) { return __builtin_elementwise_ceil(x); }
BUILTIN T trunc(T x) { return __builtin_elementwise_trunc(x); }
BUILTIN T rint(T x) { return __builtin_elementwise_roundeven(x); }

HELPER T just_below(T positive) { return FROM_BITS(BITS_OF(positive) - 1); }

// Adding a full half would also carry the number just below it up to 1.
BUILTIN T round(T x) { return trunc(x + copysign(just_below((T)0.5f), x)); }

BUILTIN T modf(T x, generic T* whole) {
  *whole = trunc(x);
  return copysign(fabs(x) == INFINITY ? (T)0 : x - trunc(x), x);
}

BUILTIN T fract(T x, generic T* whole) {
  *whole = floor(x);
  const T fraction = x - floor(x);
  const T limit = just_below((T)1);
  if (x == 0 || fabs(x) == INFINITY) return copysign((T)0, x);
  return limit < fraction ? limit : fraction;
}

BUILTIN T fmin(T x, T y) { return __builtin_elementwise_minnum(x, y); }
BUILTIN T fmax(T x, T y) { return __builtin_elementwise_maxnum(x, y); }
BUILTIN T minmag(T x, T y) { return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y); }
BUILTIN T maxmag(T x, T y) { return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y); }
BUILTIN T fdim(T x, T y) { return x <= y ? (T)0 : x - y; }

BUILTIN T nextafter(T x, T y) {
  if (__builtin_isunordered(x, y)) return x + y;
  if (x == y) return y;
  if (x == 0) return copysign(FROM_BITS(1), y);
  const bool outwards = (x < y) == (x > 0);
  return FROM_BITS(BITS_OF(x) + (outwards ? 1 : -1));
}

BUILTIN T nan(UNSIGNED code) {
  const UNSIGNED infinity = BITS_OF(INFINITY);
  return FROM_BITS((code & ~SIGN_MASK) | infinity | infinity >> 1);
}
