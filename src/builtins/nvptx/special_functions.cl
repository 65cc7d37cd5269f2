// The math functions that the special function unit does well enough, alone or with a little help.
#include "builtin.h"

#define INSTRUCTION(type, name, intrinsic) \
  __attribute__((const)) type name(type) __asm("llvm.nvvm." intrinsic);

// Each is within 2 ulps. Those that flush take denormals for zero, and are a few instructions less.
INSTRUCTION(float, unit_sqrt, "sqrt.approx.f")
INSTRUCTION(float, unit_rsqrt, "rsqrt.approx.f")
INSTRUCTION(double, unit_rsqrt_double, "rsqrt.approx.d")
INSTRUCTION(float, unit_exp2, "ex2.approx.f32")
INSTRUCTION(float, flushing_sqrt, "sqrt.approx.ftz.f")
INSTRUCTION(float, flushing_rsqrt, "rsqrt.approx.ftz.f")
INSTRUCTION(float, flushing_exp2, "ex2.approx.ftz.f32")
INSTRUCTION(float, flushing_reciprocal, "rcp.approx.ftz.f")

// These bound only the absolute error.
INSTRUCTION(float, rough_log2, "lg2.approx.f")
INSTRUCTION(float, rough_sin, "sin.approx.f")
INSTRUCTION(float, rough_cos, "cos.approx.f")

#define LOG2_E 0x1.715476p0f
#define LOG2_E_TAIL 0x1.4ae0cp-26f
#define LOG2_10 0x1.a934fp1f
#define LOG2_10_TAIL 0x1.2f346ep-24f
#define LN_2 0x1.62e43p-1f
#define LOG10_2 0x1.344136p-2f

// The compiler makes this exact again under -cl-fp32-correctly-rounded-divide-sqrt.
BUILTIN float sqrt(float x) { return unit_sqrt(x); }
BUILTIN float rsqrt(float x) { return unit_rsqrt(x); }
BUILTIN double rsqrt(double x) { return unit_rsqrt_double(x); }
BUILTIN float exp2(float x) { return unit_exp2(x); }

// 2^(x * (head + tail)), for a positive tail. The whole part of the exponent is taken out before the
// product is rounded. Where that part is cut off, the rest overflows or underflows by itself.
HELPER float exp2_of_product(float x, float head, float tail) {
  const float biased_rounder = 0x1.8p23f + 127;
  const float bounded =
      __builtin_elementwise_minnum(__builtin_elementwise_maxnum(x * head, -126.0f), 127.0f);
  const float rounded = bounded + biased_rounder;
  const float rest = __builtin_elementwise_fma(x, head, biased_rounder - rounded);
  return flushing_exp2(__builtin_elementwise_fma(x, tail, rest)) * as_float(as_uint(rounded) << 23);
}

BUILTIN float exp(float x) { return exp2_of_product(x, LOG2_E, LOG2_E_TAIL); }
BUILTIN float exp10(float x) { return exp2_of_product(x, LOG2_10, LOG2_10_TAIL); }

BUILTIN float native_sqrt(float x) { return flushing_sqrt(x); }
BUILTIN float native_rsqrt(float x) { return flushing_rsqrt(x); }
BUILTIN float native_recip(float x) { return flushing_reciprocal(x); }
BUILTIN float native_divide(float x, float y) { return x * flushing_reciprocal(y); }
BUILTIN float native_exp2(float x) { return flushing_exp2(x); }
BUILTIN float native_exp(float x) { return flushing_exp2(x * LOG2_E); }
BUILTIN float native_exp10(float x) { return flushing_exp2(x * LOG2_10); }
BUILTIN float native_log2(float x) { return rough_log2(x); }
BUILTIN float native_log(float x) { return rough_log2(x) * LN_2; }
BUILTIN float native_log10(float x) { return rough_log2(x) * LOG10_2; }
BUILTIN float native_powr(float x, float y) { return flushing_exp2(y * rough_log2(x)); }
BUILTIN float native_sin(float x) { return rough_sin(x); }
BUILTIN float native_cos(float x) { return rough_cos(x); }
BUILTIN float native_tan(float x) { return rough_sin(x) * flushing_reciprocal(rough_cos(x)); }

BUILTIN float half_sqrt(float x) { return unit_sqrt(x); }
