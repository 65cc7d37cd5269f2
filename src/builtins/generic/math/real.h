// What the math functions share. Each NAME.reals.cl is compiled for float and for double, as T.
//
// A literal that both types hold exactly is written as a float, so it never widens an expression.
#pragma once

#include "builtin.h"
#include "coefficients.h"

#if BITS == 32
#define BY_PRECISION(for_float, for_double) (for_float)
#else
#define BY_PRECISION(for_float, for_double) (for_double)
#endif

#define FRACTION_BITS BY_PRECISION(23, 52)
#define EXPONENT_BIAS BY_PRECISION(127, 1023)
#define SMALLEST_NORMAL BY_PRECISION(FLT_MIN, DBL_MIN)
#define SIGN_MASK ((UNSIGNED)1 << (BITS - 1))
#define FRACTION_MASK (((UNSIGNED)1 << FRACTION_BITS) - 1)
#define EXPONENT_MASK (~SIGN_MASK & ~FRACTION_MASK)

// Multiplying by 2^FRACTION_BITS makes any subnormal number normal.
#define NORMALIZER BY_PRECISION(0x1p23f, 0x1p52)

// Adding this rounds a small number to an integer, and leaves that integer in the sum's low bits.
#define ROUNDER (1.5f * NORMALIZER)

// Operations that are instructions on every target. As macros, they leave the names free for
// basic.floats.cl to define the builtins.
#define fabs(x) __builtin_elementwise_abs((T)(x))
#define copysign(x, y) __builtin_elementwise_copysign((T)(x), (T)(y))
#define floor(x) __builtin_elementwise_floor((T)(x))
#define trunc(x) __builtin_elementwise_trunc((T)(x))
#define rint(x) __builtin_elementwise_roundeven((T)(x))
#define sqrt(x) __builtin_elementwise_sqrt((T)(x))
#define isnan(x) __builtin_isnan((T)(x))

// Use fma where the single rounding matters. Elsewhere mad is as fast, and far faster on a CPU that
// has no fused instruction.
#define fma(a, b, c) __builtin_elementwise_fma((T)(a), (T)(b), (T)(c))
HELPER T mad(T a, T b, T c) {
#pragma OPENCL FP_CONTRACT ON
  return a * b + c;
}

HELPER T horner(T x, constant T* terms, int count) {
  T sum = terms[count - 1];
#pragma unroll
  for (int i = count - 2; i >= 0; i--) sum = mad(sum, x, terms[i]);
  return sum;
}
#define POLYNOMIAL(terms, x) horner(x, terms, sizeof(terms) / sizeof(T))

// These let a NaN in `x` through, and are one instruction each on x86.
HELPER T at_most(T x, T limit) { return limit < x ? limit : x; }
HELPER T at_least(T x, T limit) { return limit > x ? limit : x; }
HELPER T within(T x, T limit) { return at_least(at_most(x, limit), -limit); }

// `value`, negated if the sign bit of `sign` is set.
HELPER T times_sign(T value, T sign) {
  return FROM_BITS(BITS_OF(value) ^ (BITS_OF(sign) & SIGN_MASK));
}

HELPER bool has_sign(T x) { return (SIGNED)BITS_OF(x) < 0; }

HELPER bool is_positive_normal(T x) {
  return BITS_OF(x) - BITS_OF(SMALLEST_NORMAL) < EXPONENT_MASK - BITS_OF(SMALLEST_NORMAL);
}

HELPER bool is_odd_integer(T x) { return fabs(x - 2 * trunc(0.5f * x)) == 1; }

// The normal power of two whose biased exponent is in the low bits of `biased`.
HELPER T from_exponent(UNSIGNED biased) { return FROM_BITS(biased << FRACTION_BITS); }

// x * 2^n, rounded once, for x near 1 and an integer n under twice the bias in magnitude.
HELPER T scale(T x, T n) {
  if (__weft_has_math_instructions()) return __weft_scale(x, n);
  const UNSIGNED twice_biased = BITS_OF(n + (ROUNDER + 2 * EXPONENT_BIAS));
  const UNSIGNED first = twice_biased >> 1;
  return x * from_exponent(first) * from_exponent(twice_biased - first);
}

// A number held as the sum of two.
typedef struct {
  T head, tail;
} Pair;
