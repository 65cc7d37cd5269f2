// The math functions of half, computed in float, whose error vanishes in the final rounding.
#include "builtin.h"

#define UNARY(name)            \
  BUILTIN float name(float x); \
  BUILTIN half name(half x) { return name((float)x); }

#define BINARY(name)                    \
  BUILTIN float name(float x, float y); \
  BUILTIN half name(half x, half y) { return name((float)x, (float)y); }

#define WITH_SECOND(name, Second)             \
  BUILTIN float name(float x, Second second); \
  BUILTIN half name(half x, Second second) { return name((float)x, second); }

// clang-format off
UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1)
UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(logb)
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(sinpi) UNARY(cospi) UNARY(tanpi)
UNARY(asin) UNARY(acos) UNARY(atan) UNARY(asinpi) UNARY(acospi) UNARY(atanpi)
UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)
UNARY(erf) UNARY(erfc) UNARY(tgamma) UNARY(lgamma) UNARY(rsqrt) UNARY(cbrt)

BINARY(pow) BINARY(powr) BINARY(atan2) BINARY(atan2pi) BINARY(hypot) BINARY(fmod) BINARY(remainder)

WITH_SECOND(pown, int) WITH_SECOND(rootn, int) WITH_SECOND(ldexp, int)
WITH_SECOND(frexp, generic int*) WITH_SECOND(lgamma_r, generic int*)

BUILTIN int ilogb(float x);
// clang-format on
BUILTIN int ilogb(half x) { return ilogb((float)x); }

BUILTIN float remquo(float x, float y, generic int* quotient);
BUILTIN half remquo(half x, half y, generic int* quotient) {
  return remquo((float)x, (float)y, quotient);
}

BUILTIN half sincos(half x, generic half* cosine) {
  *cosine = cos(x);
  return sin(x);
}

// The product is exact in float. An inexact sum is given an odd last bit, on the side of the true
// value, so that rounding it again to half cannot meet a false tie.
BUILTIN half fma(half a, half b, half c) {
  const float product = (float)a * (float)b;
  const float sum = product + (float)c;
  const float share = sum - product;
  const float lost = (product - (sum - share)) + ((float)c - share);
  if (!__builtin_islessgreater(lost, 0.0f)) return sum;
  const bool too_large = (lost < 0) != (sum < 0);
  return as_float((as_uint(sum) - too_large) | 1);
}
