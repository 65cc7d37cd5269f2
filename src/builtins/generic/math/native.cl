// The native_ and half_ functions, which may trade accuracy for speed.
//
// Programs expect of them what graphics cards give, about six digits, so they give up only the last
// bits and the arguments that are costly to cover.
#define T float
#include "trigonometric.h"

BUILTIN T exp2(T x);
BUILTIN T log(T x);
BUILTIN T log2(T x);
BUILTIN T rsqrt(T x);

// sin(x - n pi), negated if the integer in the low bits of `rounded` is odd.
HELPER T shifted_sin(T x, T n, T rounded) {
  const T r = mad(-n, PI_TAIL, mad(-n, PI, x));
  // Huge arguments are not reduced well, yet their sines must stay bounded.
  return sin_near_zero(FROM_BITS(BITS_OF(within(r, PI / 2)) ^ BITS_OF(rounded) << 31));
}

BUILTIN T native_sin(T x) {
  const T rounded = mad(x, INVERSE_PI, ROUNDER);
  return shifted_sin(x, rounded - ROUNDER, rounded);
}

BUILTIN T native_cos(T x) {
  const T rounded = mad(x, INVERSE_PI, 0.5f) + ROUNDER;
  return shifted_sin(x, (rounded - ROUNDER) - 0.5f, rounded);
}

BUILTIN T native_tan(T x) { return native_sin(x) / native_cos(x); }
BUILTIN T native_exp2(T x) { return exp2(x); }
BUILTIN T native_exp(T x) { return exp2(x * LOG2_E); }
BUILTIN T native_exp10(T x) { return exp2(x * LOG2_10); }
BUILTIN T native_log(T x) { return log(x); }
BUILTIN T native_log2(T x) { return log2(x); }
BUILTIN T native_log10(T x) { return log2(x) * LOG10_2; }
BUILTIN T native_powr(T x, T y) { return exp2(y * log2(x)); }
BUILTIN T native_divide(T x, T y) { return x / y; }
BUILTIN T native_recip(T x) { return 1 / x; }
BUILTIN T native_sqrt(T x) { return sqrt(x); }
BUILTIN T native_rsqrt(T x) { return rsqrt(x); }

// The half_ functions have a limit of 8192 ulps, which a native_ function on another target need
// not meet.
#define SAME_AS_FULL(name) \
  BUILTIN T name(T x);       \
  BUILTIN T half_##name(T x) { return name(x); }

// clang-format off
SAME_AS_FULL(sin) SAME_AS_FULL(cos) SAME_AS_FULL(tan)
SAME_AS_FULL(exp) SAME_AS_FULL(exp2) SAME_AS_FULL(exp10)
SAME_AS_FULL(log) SAME_AS_FULL(log2) SAME_AS_FULL(log10) SAME_AS_FULL(rsqrt)
// clang-format on

BUILTIN T half_powr(T x, T y) { return native_powr(x, y); }
BUILTIN T half_divide(T x, T y) { return x / y; }
BUILTIN T half_recip(T x) { return 1 / x; }
BUILTIN T half_sqrt(T x) { return sqrt(x); }
