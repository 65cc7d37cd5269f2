// The geometric functions. Every width is computed as four components; the unused fold away.
#include "builtin.h"

typedef WORKING Real;
typedef JOIN(WORKING, 4) Real4;

BUILTIN Real sqrt(Real);
BUILTIN Real rsqrt(Real);

// A sum of squares below SMALL_SUM may have lost bits to underflow. Multiplying by SCALE_UP then
// brings every square into range, as SCALE_DOWN does after an overflow.
#if BITS == 64
#define SMALL_SUM 0x1p-960
#define SCALE_UP 0x1p600
#define SCALE_DOWN 0x1p-600
#define AS_BITS as_ulong
#else
#define SMALL_SUM 0x1p-100f
#define SCALE_UP 0x1p100f
#define SCALE_DOWN 0x1p-70f
#define AS_BITS as_uint
#endif

HELPER Real4 widen(T p) { return (Real4)((Real)p, 0, 0, 0); }
HELPER Real4 widen(VECTOR(2) p) { return (Real4)((Real)p.x, (Real)p.y, 0, 0); }
HELPER Real4 widen(VECTOR(3) p) { return (Real4)((Real)p.x, (Real)p.y, (Real)p.z, 0); }
HELPER Real4 widen(VECTOR(4) p) { return __builtin_convertvector(p, Real4); }
HELPER VECTOR(4) narrow(Real4 p) { return __builtin_convertvector(p, VECTOR(4)); }

HELPER Real dot_of(Real4 a, Real4 b, int width) {
  Real sum = a.x * b.x;
  if (width > 1) sum = multiply_add(a.y, b.y, sum);
  if (width > 2) sum = multiply_add(a.z, b.z, sum);
  if (width > 3) sum = multiply_add(a.w, b.w, sum);
  return sum;
}

// Whether a sum of squares is small, infinite or NaN, in one comparison.
HELPER bool needs_scaling(Real sum) {
  return AS_BITS(sum) - AS_BITS(SMALL_SUM) >= AS_BITS((Real)INFINITY) - AS_BITS(SMALL_SUM);
}

HELPER Real length_of(Real4 p, int width) {
  if (width == 1) return __builtin_elementwise_abs(p.x);
  const Real sum = dot_of(p, p, width);
  if (BITS > 16 && RARELY(needs_scaling(sum))) {
    const Real4 scaled = p * (sum < 1 ? SCALE_UP : SCALE_DOWN);
    return sqrt(dot_of(scaled, scaled, width)) * (sum < 1 ? 1 / SCALE_UP : 1 / SCALE_DOWN);
  }
  return sqrt(sum);
}

// The direction of a vector with an infinite component is given by such components alone.
HELPER Real infinite_part(Real x) {
  return __builtin_elementwise_copysign(__builtin_isinf(x) ? (Real)1 : (Real)0, x);
}

HELPER Real4 direction_of(Real4 p, int width) {
  Real sum = dot_of(p, p, width);
  if (!RARELY(needs_scaling(sum))) return p * rsqrt(sum);

  // Scaling down comes last, or a small component would underflow before it is divided.
  const Real last_scale = sum < 1 ? 1 : SCALE_DOWN;
  if (sum < 1) p *= SCALE_UP;
  if (__builtin_isinf(dot_of(p * last_scale, p * last_scale, width))) {
    p = (Real4)(infinite_part(p.x), infinite_part(p.y), infinite_part(p.z), infinite_part(p.w));
    p /= SCALE_DOWN;
  }
  sum = dot_of(p * last_scale, p * last_scale, width);
  return p * rsqrt(sum == 0 ? 1 : sum) * last_scale;
}

#define GEOMETRY(type, width, components)                                              \
  BUILTIN T dot(type a, type b) { return dot_of(widen(a), widen(b), width); }          \
  BUILTIN T length(type p) { return length_of(widen(p), width); }                      \
  BUILTIN T distance(type a, type b) { return length_of(widen(a) - widen(b), width); } \
  BUILTIN type normalize(type p) { return narrow(direction_of(widen(p), width)).components; }

GEOMETRY(T, 1, x)
GEOMETRY(VECTOR(2), 2, xy)
GEOMETRY(VECTOR(3), 3, xyz)
GEOMETRY(VECTOR(4), 4, xyzw)

// Not fused, so that the product of a vector with itself is exactly zero.
HELPER Real4 cross_of(Real4 a, Real4 b) { return (Real4)(a.yzx * b.zxy - a.zxy * b.yzx, 0); }

BUILTIN VECTOR(3) cross(VECTOR(3) a, VECTOR(3) b) {
  return narrow(cross_of(widen(a), widen(b))).xyz;
}
BUILTIN VECTOR(4) cross(VECTOR(4) a, VECTOR(4) b) { return narrow(cross_of(widen(a), widen(b))); }

#if BITS == 32

BUILTIN float half_sqrt(float);
BUILTIN float half_rsqrt(float);

#define FAST_GEOMETRY(type)                                                  \
  BUILTIN float fast_length(type p) { return half_sqrt(dot(p, p)); }         \
  BUILTIN float fast_distance(type a, type b) { return fast_length(a - b); } \
  BUILTIN type fast_normalize(type p) {                                      \
    const float sum = dot(p, p);                                             \
    const float factor = half_rsqrt(sum);                                    \
    return p * (sum < FLT_MIN ? 1.0f : factor);                              \
  }

FAST_GEOMETRY(float)
FAST_GEOMETRY(float2)
FAST_GEOMETRY(float3)
FAST_GEOMETRY(float4)

#endif
