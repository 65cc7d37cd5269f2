// tgamma, lgamma and lgamma_r. The float forms are computed in double.
//
// Small arguments step to the neighbourhood of 1 by gamma(x + 1) = x gamma(x). Large ones use
// Stirling's series, reflected if they are negative.
#define T double
#include "real.h"

BUILTIN T exp(T x);
BUILTIN T log(T x);
BUILTIN T log1p(T x);
BUILTIN T powr(T x, T y);
BUILTIN T sinpi(T x);

#define STIRLING_FROM 12

// gamma(x) is factors / (1 + excess) for x > 1/2, and 1 / (factors * (1 + excess)) otherwise.
typedef struct {
  T factors, excess;
} Stepped;

HELPER Stepped step_towards_one(T x) {
  const T n = rint(x);
  T factors = 1;
  for (T k = 1; k < n; k += 1) factors *= x - k;
  for (T k = 0; k >= n; k -= 1) factors *= x - k;
  const T r = x - n;
  return (Stepped){factors, r * POLYNOMIAL(INVERSE_GAMMA_TERMS, r)};
}

HELPER T stirling_series(T x) {
  const T inverse = 1 / x;
  return POLYNOMIAL(STIRLING_TERMS, inverse * inverse) * inverse;
}

HELPER bool is_negative_integer(T x) { return x < 0 && x == floor(x); }

BUILTIN T tgamma(T x) {
  if (is_negative_integer(x)) return NAN;
  if (fabs(x) < STIRLING_FROM) {
    const Stepped stepped = step_towards_one(x);
    if (x > 0.5) return stepped.factors / (1 + stepped.excess);
    return 1 / (stepped.factors * (1 + stepped.excess));
  }

  // x^(x - 1/2) overflows long before gamma does, so it is applied as two square roots.
  const T magnitude = at_most(fabs(x), 200);
  const T root = powr(magnitude, mad(0.5, magnitude, -0.25));
  const T series = stirling_series(magnitude);
  // The series is under 1/144, so few terms of its exponential are needed.
  const T growth = series * POLYNOMIAL(EXP_TERMS, series);
  const T rest = root * exp(-magnitude) * mad(SQRT_2PI, growth, SQRT_2PI);
  return x > 0 ? rest * root : PI / (magnitude * sinpi(x) * rest) / root;
}

BUILTIN T lgamma(T x) {
  const T magnitude = fabs(x);
  if (magnitude == INFINITY) return INFINITY;
  if (magnitude < STIRLING_FROM) {
    const Stepped stepped = step_towards_one(x);
    const T logarithm = log(fabs(stepped.factors));
    return (x > 0.5 ? logarithm : -logarithm) - log1p(stepped.excess) + 0.0;
  }

  const T stirling = mad(magnitude - 0.5, log(magnitude) - 1,
                         (LOG_SQRT_2PI - 0.5) + stirling_series(magnitude));
  if (x > 0) return stirling;
  return is_negative_integer(x) ? INFINITY : log(PI / fabs(x * sinpi(x))) - stirling;
}

BUILTIN T lgamma_r(T x, generic int* sign) {
  const bool undefined = x == 0 || is_negative_integer(x) || isnan(x);
  *sign = undefined ? 0 : x < 0 && is_odd_integer(floor(x)) ? -1 : 1;
  return lgamma(x);
}

BUILTIN float tgamma(float x) { return tgamma((double)x); }
BUILTIN float lgamma(float x) { return lgamma((double)x); }
BUILTIN float lgamma_r(float x, generic int* sign) { return lgamma_r((double)x, sign); }
