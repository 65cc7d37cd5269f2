// asin, acos, atan and atan2, in radians and in half turns.
//
// Each helper takes the size of a radian and of a half turn in the unit wanted, so that right
// angles come out exact in both.
#include "real.h"

// asin(|x|) if |x| <= 1/2. Otherwise half of acos(|x|), which is asin(sqrt((1 - |x|) / 2)).
HELPER T folded_asin(T magnitude) {
  const bool small = magnitude <= 0.5f;
  const T square = small ? magnitude * magnitude : mad(-0.5f, magnitude, 0.5f);
  const T sine = small ? magnitude : sqrt(square);
  return mad(POLYNOMIAL(ASIN_TERMS, square), sine * square, sine);
}

HELPER T arcsine(T x, T radian, T half_turn) {
  const T folded = folded_asin(fabs(x)) * radian;
  return copysign(fabs(x) <= 0.5f ? folded : mad(-2, folded, half_turn / 2), x);
}

HELPER T arccosine(T x, T radian, T half_turn) {
  const T folded = copysign(folded_asin(fabs(x)) * radian, x);
  return fabs(x) <= 0.5f ? half_turn / 2 - folded : mad(2, folded, x < 0 ? half_turn : 0);
}

// For 0 <= slope <= 1.
HELPER T atan_of_gentle(T slope) {
  const T square = slope * slope;
  return mad(POLYNOMIAL(ATAN_TERMS, square), slope * square, slope);
}

HELPER T arctangent(T x, T radian, T half_turn) {
  const bool steep = fabs(x) > 1;
  const T angle = atan_of_gentle(steep ? 1 / fabs(x) : fabs(x)) * radian;
  return copysign(steep ? half_turn / 2 - angle : angle, x);
}

HELPER T angle_of_point(T y, T x, T radian, T half_turn) {
  const T rise = fabs(y);
  const T run = fabs(x);
  const bool steep = rise > run;
  T angle = atan_of_gentle((steep ? run : rise) / (steep ? rise : run)) * radian;
  // This covers 0 / 0 and infinity / infinity.
  if (rise == run) angle = run == 0 ? 0 : half_turn / 4;
  if (steep) angle = half_turn / 2 - angle;
  return copysign(has_sign(x) ? half_turn - angle : angle, y);
}

BUILTIN T asin(T x) { return arcsine(x, 1, PI); }
BUILTIN T acos(T x) { return arccosine(x, 1, PI); }
BUILTIN T atan(T x) { return arctangent(x, 1, PI); }
BUILTIN T atan2(T y, T x) { return angle_of_point(y, x, 1, PI); }

BUILTIN T asinpi(T x) { return arcsine(x, INVERSE_PI, 1); }
BUILTIN T acospi(T x) { return arccosine(x, INVERSE_PI, 1); }
BUILTIN T atanpi(T x) { return arctangent(x, INVERSE_PI, 1); }
BUILTIN T atan2pi(T y, T x) { return angle_of_point(y, x, INVERSE_PI, 1); }
