// fmod, remainder and remquo, which are exact.
#include "real.h"

typedef struct {
  T quotient, rest;
} Division;

// For magnitudes whose quotient is under 2^FRACTION_BITS. The rounded quotient is then right or one
// too large, and either way fma gives the rest exactly.
HELPER Division divide_once(T dividend, T divisor) {
  if (dividend < divisor) return (Division){0, dividend};
  const T quotient = trunc(dividend / divisor);
  const T rest = fma(-quotient, divisor, dividend);
  return rest < 0 ? (Division){quotient - 1, rest + divisor} : (Division){quotient, rest};
}

// Takes multiples of the divisor from the dividend until divide_once can finish.
HELPER T shrink_dividend(T dividend, T divisor) {
  if (RARELY(dividend >= divisor * NORMALIZER)) {
    const T normal = divisor < 1 ? divisor * NORMALIZER : divisor;
    const T mantissa = FROM_BITS((BITS_OF(normal) & FRACTION_MASK) | BITS_OF(1));
    // A zero divisor or an infinite dividend makes a NaN, which ends the loop.
    if (divisor == 0) dividend = NAN;
    while (dividend >= divisor * NORMALIZER) {
      const T multiple = mantissa * FROM_BITS(BITS_OF(dividend) & EXPONENT_MASK) * (2 / NORMALIZER);
      dividend = divide_once(dividend, multiple).rest;
    }
  }
  return dividend;
}

BUILTIN T fmod(T x, T y) {
  return copysign(divide_once(shrink_dividend(fabs(x), fabs(y)), fabs(y)).rest, x);
}

BUILTIN T remquo(T x, T y, generic int* quotient) {
  // Taking away multiples of 128 y keeps the seven bits of the quotient that are asked for.
  const T divisor = fabs(y);
  const T period = 128 * divisor;
  const T dividend = divide_once(shrink_dividend(fabs(x), period), period).rest;
  Division division = divide_once(dividend, divisor);

  int count = isnan(division.rest) ? 0 : (int)division.quotient;
  if (2 * division.rest > divisor || (2 * division.rest == divisor && count % 2 != 0)) {
    division.rest -= divisor;
    count++;
  }
  *quotient = has_sign(x) == has_sign(y) ? count % 128 : -(count % 128);
  return times_sign(division.rest, x);
}

BUILTIN T remainder(T x, T y) {
  int unused;
  return remquo(x, y, &unused);
}
