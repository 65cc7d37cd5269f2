// sinpi, cospi and tanpi, whose arguments reduce exactly.
#include "trigonometric.h"

HELPER T times_pi(T x) { return fma(x, PI, x * PI_TAIL); }

BUILTIN T sinpi(T x) {
  const T n = rint(x);
  const T sine = sin_near_zero(times_pi(x - n));
  return x - n == 0 ? copysign(0, x) : is_odd_integer(n) ? -sine : sine;
}

BUILTIN T cospi(T x) {
  const T n = rint(x);
  const T cosine = sin_near_zero(times_pi(0.5f - fabs(x - n)));
  return is_odd_integer(n) ? -cosine : cosine;
}

BUILTIN T tanpi(T x) {
  // Ties round to even, which gives each pole the sign that the specification asks for.
  const T n = rint(x);
  const T r = x - n;
  const bool steep = fabs(r) > 0.25f;
  const T tangent = tan_near_zero(times_pi(steep ? 0.5f - fabs(r) : fabs(r)));
  const T sign = r != 0 ? r : is_odd_integer(n) ? -x : x;
  return copysign(steep ? 1 / tangent : tangent, sign);
}
