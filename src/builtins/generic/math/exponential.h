// The steps of e^x: write x as n ln 2 + r, approximate e^r, and scale that by 2^n.
#pragma once

#include "real.h"

// Exponents are cut off here: well past overflow and underflow, yet within the reach of scale().
#define EXPONENT_LIMIT BY_PRECISION(240.0f, 2000.0)

typedef struct {
  T n, r;
} Reduced;

HELPER T nearest_integer_to_product(T a, T b) { return mad(a, b, ROUNDER) - ROUNDER; }

HELPER Reduced reduce_by_ln2(T x) {
  const T n = nearest_integer_to_product(x, LOG2_E);
  return (Reduced){n, mad(-n, LN2_PART_2, mad(-n, LN2_PART_1, x))};
}

// e^x * 2^shift, for a small integer `shift`.
HELPER T scaled_exp(T x, T shift) {
  const Reduced reduced = reduce_by_ln2(within(x, EXPONENT_LIMIT * LN2));
  return scale(mad(POLYNOMIAL(EXP_TERMS, reduced.r), reduced.r, 1), reduced.n + shift);
}

HELPER T expm1_near_zero(T r) { return mad(POLYNOMIAL(EXPM1_TERMS, r), r * r, r); }

// e^x - 1, for an x at which e^x is far from overflow and underflow.
HELPER T moderate_expm1(T x) {
  const T rounded = mad(x, LOG2_E, ROUNDER + EXPONENT_BIAS);
  const T n = rounded - (ROUNDER + EXPONENT_BIAS);
  const T power = from_exponent(BITS_OF(rounded));
  return mad(power, expm1_near_zero(mad(-n, LN2_PART_2, mad(-n, LN2_PART_1, x))), power - 1);
}
