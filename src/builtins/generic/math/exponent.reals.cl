// frexp, ldexp, ilogb and logb, which take a number's exponent apart or change it.
#include "real.h"

HELPER bool has_exponent(T x) { return x != 0 && fabs(x) < INFINITY; }

HELPER int clamp_exponent(int n, int limit) { return n < -limit ? -limit : n > limit ? limit : n; }

BUILTIN T frexp(T x, generic int* exponent) {
  const bool subnormal = fabs(x) < SMALLEST_NORMAL;
  const UNSIGNED bits = BITS_OF(x * (subnormal ? NORMALIZER : 1));
  const int biased = (bits & EXPONENT_MASK) >> FRACTION_BITS;
  *exponent = has_exponent(x) ? biased - (EXPONENT_BIAS - 1) - (subnormal ? FRACTION_BITS : 0) : 0;
  return has_exponent(x) ? FROM_BITS((bits & ~EXPONENT_MASK) | BITS_OF(0.5f)) : x;
}

BUILTIN T ldexp(T x, int n) {
  if (RARELY(n <= -EXPONENT_BIAS || n > EXPONENT_BIAS)) {
    int exponent;
    const T mantissa = frexp(x, &exponent);
    exponent += clamp_exponent(n, 4 * EXPONENT_BIAS);
    return scale(mantissa, clamp_exponent(exponent, 3 * EXPONENT_BIAS / 2));
  }
  return x * from_exponent(n + EXPONENT_BIAS);
}

BUILTIN int ilogb(T x) {
  int exponent;
  frexp(x, &exponent);
  return has_exponent(x) ? exponent - 1 : x == 0 ? FP_ILOGB0 : isnan(x) ? FP_ILOGBNAN : INT_MAX;
}

BUILTIN T logb(T x) { return has_exponent(x) ? ilogb(x) : x == 0 ? -INFINITY : fabs(x); }
