// exp, exp2, exp10 and expm1.
#include "exponential.h"

#if BITS == 32
// scaled_exp would meet the specification. But libraries test exp, and the complex powers that they
// build on it, to about an ulp, which takes one more term.
BUILTIN T exp(T x) {
  const Reduced reduced = reduce_by_ln2(within(x, EXPONENT_LIMIT * LN2));
  const T r = reduced.r;
  return scale(mad(mad(POLYNOMIAL(EXPM1_TERMS, r), r, 1), r, 1), reduced.n);
}
#else
// Adding -0 changes nothing, so it is optimised away.
BUILTIN T exp(T x) { return scaled_exp(x, -0.0f); }
#endif

BUILTIN T exp2(T x) {
  x = within(x, EXPONENT_LIMIT);
  const T n = rint(x);
  const T r = x - n;
  return scale(mad(POLYNOMIAL(EXP2_TERMS, r), r, 1), n);
}

BUILTIN T exp10(T x) {
  x = within(x, EXPONENT_LIMIT * LOG10_2);
  const T n = nearest_integer_to_product(x, LOG2_10);
  const T r = mad(-n, LOG10_2_PART_2, mad(-n, LOG10_2_PART_1, x));
  return scale(mad(POLYNOMIAL(EXP10_TERMS, r), r, 1), n);
}

BUILTIN T expm1(T x) {
  // Working with half the result keeps 2^n finite for the largest results.
  const Reduced reduced = reduce_by_ln2(at_least(at_most(x, BY_PRECISION(89, 710)), -50));
  const T half_power = from_exponent(BITS_OF(reduced.n + (ROUNDER + EXPONENT_BIAS - 1)));
  const T result = 2 * mad(half_power, expm1_near_zero(reduced.r), half_power - 0.5f);
  return fabs(x) < 0x1p-60f ? x : result;
}
