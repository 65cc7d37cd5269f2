// The steps of log x: write x as m * 2^e with m near 1, and approximate log m.
#pragma once

#include "real.h"

typedef struct {
  T mantissa;  // From sqrt(1/2) to sqrt(2).
  T exponent;
} Split;

HELPER Split split_normal(T x) {
  const UNSIGNED shifted = BITS_OF(x) - BITS_OF(SQRT_HALF);
  const T mantissa = FROM_BITS((shifted & FRACTION_MASK) + BITS_OF(SQRT_HALF));
#if BITS == 32
  return (Split){mantissa, (int)shifted >> FRACTION_BITS};
#else
  // Only AVX-512 converts vectors of 64-bit integers, so the exponent is placed in a double's bits.
  const ulong biased = (shifted + BITS_OF(1)) >> FRACTION_BITS;
  return (Split){mantissa, FROM_BITS(biased | BITS_OF(NORMALIZER)) - (NORMALIZER + EXPONENT_BIAS)};
#endif
}

// Where log x is infinite or NaN, so is the exponent. The mantissa is always in its range.
HELPER Split split(T x) {
  Split parts = split_normal(x);
  if (RARELY(!is_positive_normal(x))) {
    parts = split_normal(x * NORMALIZER);
    const T not_finite = x == 0 ? -INFINITY : x < 0 ? NAN : x;
    parts.exponent = x > 0 && x < 1 ? parts.exponent - FRACTION_BITS : not_finite;
  }
  return parts;
}

// log(1 + f) - f + addend, where 1 + f is a mantissa.
HELPER T log1p_excess(T f, T addend) {
#if BITS == 32
  return mad(POLYNOMIAL(LOG1P_TERMS, f), f * f, addend);
#else
  // log(1 + f) = 2 atanh(s), and 2 s = f - s f.
  const T s = f / (2 + f);
  return mad(s, mad(POLYNOMIAL(ATANH_TERMS, s * s), s * s, -f), addend);
#endif
}

HELPER T log_of_mantissa(T mantissa) { return log1p_excess(mantissa - 1, mantissa - 1); }
