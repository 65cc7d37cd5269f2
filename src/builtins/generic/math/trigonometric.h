// The sine and tangent of reduced arguments.
#pragma once

#include "real.h"

// x + x^3 * tail, given x^2. Adding zero to the product keeps the sign of a zero x.
HELPER T odd_series(T x, T square, T tail) { return mad(x, mad(square, tail, 0), x); }

// For |r| <= pi/2.
HELPER T sin_near_zero(T r) {
  const T sine = odd_series(r, r * r, POLYNOMIAL(SIN_TERMS, r * r));
  // Programs count on |sin| <= 1. In fused float arithmetic no argument rounds past that.
  return BITS == 32 && __weft_has_fma() ? sine : within(sine, 1);
}

// For |r| <= pi/4.
HELPER T tan_near_zero(T r) { return odd_series(r, r * r, POLYNOMIAL(TAN_TERMS, r * r)); }
