// erf and erfc.
#include "exponential.h"

// erfc(x) for x >= 0: e^(-x^2) times a slowly varying factor.
HELPER T erfc_of_magnitude(T x) {
  x = at_most(x, BY_PRECISION(12, 30));
  const T t = 1 / mad(x, BY_PRECISION(0.5f, 0.25), 1);
  const T u = x * t;
  const T factor = mad(POLYNOMIAL(ERFC_TERMS, u - BY_PRECISION(0, 2)), u, 1) * t;

  // Rounding x^2 would cost as many ulps as its size, so it is squared within the reduction.
  const T n = nearest_integer_to_product(x * x, -LOG2_E);
  const T r = mad(-n, LN2_PART_2, fma(-x, x, n * -LN2_PART_1));
  return scale(mad(POLYNOMIAL(EXP_TERMS, r), r, 1) * factor, n);
}

BUILTIN T erfc(T x) {
  const T upper_tail = erfc_of_magnitude(fabs(x));
  return x < 0 ? 2 - upper_tail : upper_tail;
}

BUILTIN T erf(T x) {
#if BITS == 32
  const T magnitude = at_most(fabs(x), 4);
  return copysign(moderate_expm1(-magnitude * POLYNOMIAL(ERF_TERMS, magnitude)), x);
#else
  if (fabs(x) < 1) return x * POLYNOMIAL(ERF_TERMS, x * x);
  return copysign(1 - erfc_of_magnitude(fabs(x)), x);
#endif
}
