// sinh, cosh, tanh and their inverses.
#include "exponential.h"

BUILTIN T log1p(T x);

// Past this, 1 is lost beside x^2, and asinh x and acosh x are both log 2x.
#define LARGE 0x1p60f

BUILTIN T sinh(T x) {
  const T magnitude = fabs(x);
  const T near_zero = mad(POLYNOMIAL(SINH_TERMS, x * x), x * x * magnitude, magnitude);
  const T half_exp = scaled_exp(magnitude, -1);
  return copysign(magnitude < 1 ? near_zero : half_exp - 0.25f / half_exp, x);
}

BUILTIN T cosh(T x) {
  const T half_exp = scaled_exp(fabs(x), -1);
  return half_exp + 0.25f / half_exp;
}

BUILTIN T tanh(T x) {
  const T grown = moderate_expm1(2 * at_most(fabs(x), 20));
  return copysign(grown / (grown + 2), x);
}

BUILTIN T asinh(T x) {
  const T magnitude = fabs(x);
  const bool large = magnitude > LARGE;
  const T excess = magnitude + x * x / (1 + sqrt(mad(x, x, 1)));
  return copysign(log1p(large ? magnitude : excess) + (large ? LN2 : 0), x);
}

BUILTIN T acosh(T x) {
  const bool large = x > LARGE;
  const T above = x < 1 ? NAN : x - 1;
  const T excess = above + sqrt(mad(above, above, 2 * above));
  return log1p(large ? x : excess) + (large ? LN2 : 0);
}

BUILTIN T atanh(T x) {
  const T magnitude = fabs(x);
  return copysign(0.5f * log1p(2 * (magnitude / (1 - magnitude))), x);
}
