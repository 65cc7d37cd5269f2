// rsqrt, cbrt and hypot.
#include "real.h"

BUILTIN T rsqrt(T x) {
#if BITS == 32
  if (__weft_has_math_instructions()) {
    const T estimate = __weft_rsqrt_estimate(x);
    const T error = fma(-x * estimate, estimate, 1);
    // At zero and infinity the error is NaN, and any positive one leaves the estimate as it is.
    return fma(0.5f * estimate, error < 1 ? error : 1, estimate);
  }
#endif
  return 1 / sqrt(x);
}

// x^(-1/3) within 4%, by dividing the exponent and the top of the fraction as one integer.
HELPER T estimate_inverse_cbrt(T x) {
  const int top = BITS_OF(x) >> (BITS - 32);
  const uint estimate = BY_PRECISION(0x54a21d2a, 0x553ee962) - (int)(top * (1.0f / 3));
  return FROM_BITS((UNSIGNED)estimate << (BITS - 32));
}

// Four terms of the series of (1 - error)^(-1/3), which quadruple the correct bits.
HELPER T refine_inverse_cbrt(T x, T y) {
  const T error = mad(-x * y, y * y, 1);
  return mad(y * error, mad(mad((T)14 / 81, error, (T)2 / 9), error, (T)1 / 3), y);
}

BUILTIN T cbrt(T x) {
  // Tiny arguments are scaled up, so that the residual does not underflow.
  const bool tiny = fabs(x) < 0x1p-60f;
  const T cube = fabs(x) * (tiny ? 0x1p90f : 1);
  T inverse = refine_inverse_cbrt(cube, estimate_inverse_cbrt(cube));
  if (BITS == 64) inverse = refine_inverse_cbrt(cube, inverse);

  const T rough = cube * (inverse * inverse);
  const T residual = fma(-rough * rough, rough, cube);
  const T root = mad(residual, inverse * inverse * ((T)1 / 3), rough) * (tiny ? 0x1p-30f : 1);
  return is_positive_normal(cube) ? copysign(root, x) : x;
}

BUILTIN T hypot(T x, T y) {
  T squares = mad(x, x, y * y);
  T unscale = 1;
  if (RARELY(!is_positive_normal(squares))) {
    const T step = BY_PRECISION(0x1p90f, 0x1p600);
    const T factor = squares < 1 ? step : 1 / step;
    unscale = squares < 1 ? 1 / step : step;
    squares = mad(x * factor, x * factor, (y * factor) * (y * factor));
    // An infinite side wins even over NaN.
    if (fabs(x) == INFINITY || fabs(y) == INFINITY) squares = INFINITY;
  }
  return sqrt(squares) * unscale;
}
