// The common functions.
#include "builtin.h"

// The result for a NaN is undefined, so each processor uses its one instruction.
BUILTIN T min(T x, T y) {
  return __weft_is_gpu() ? __builtin_elementwise_minnum(x, y) : y < x ? y : x;
}
BUILTIN T max(T x, T y) {
  return __weft_is_gpu() ? __builtin_elementwise_maxnum(x, y) : x < y ? y : x;
}

BUILTIN T clamp(T x, T low, T high) {
  return __builtin_elementwise_minnum(__builtin_elementwise_maxnum(x, low), high);
}

BUILTIN T degrees(T angle) { return angle * (WORKING)(180 / M_PI); }
BUILTIN T radians(T angle) { return angle * (WORKING)(M_PI / 180); }

BUILTIN T mix(T x, T y, T share) {
  return multiply_add((WORKING)y - x, (WORKING)share, (WORKING)x);
}

BUILTIN T step(T edge, T x) { return x < edge ? (T)0 : (T)1; }

BUILTIN T sign(T x) {
  const T zero = x == 0 ? x : (T)0;
  return x > 0 ? (T)1 : x < 0 ? (T)-1 : zero;
}

BUILTIN T smoothstep(T edge0, T edge1, T x) {
  // The edges are nearly always constants, and then the reciprocal is one too. Scaling keeps it
  // finite for edges that are very close.
  const WORKING width = (WORKING)edge1 - edge0;
  const WORKING scale = __builtin_elementwise_abs(width) < 0x1p-100f ? 0x1p100f : 1.0f;
  const WORKING share = ((WORKING)x - edge0) * scale * (1 / (width * scale));
  const WORKING positive = share > 0 ? share : 0;
  const WORKING t = positive < 1 ? positive : 1;
  return t * t * multiply_add(t, (WORKING)-2, (WORKING)3);
}
