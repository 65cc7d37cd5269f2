// sin, cos, sincos and tan.
//
// Alone, a sine or a cosine reduces to the sine of an angle within pi/2: one polynomial.
// Together they reduce to an angle within pi/4, and two shorter polynomials serve both.
#include "trigonometric.h"

// Up to here three parts of pi reduce an argument accurately.
#define LARGE BY_PRECISION(0x1p20f, 0x1p40)

HELPER ulong high_product(ulong a, ulong b) { return (unsigned _BitInt(128))a * b >> 64; }

// The 64 bits of 1 / (2 pi) that start `position` bits into the table.
HELPER ulong inverse_turn_word(uint position) {
  constant ulong* words = INVERSE_TURN_BITS + position / 64;
  return __builtin_elementwise_fshl(words[0], words[1], (ulong)position);
}

// The angle within pi/2 whose sine is sin(x + quarters * pi/2), for a large x.
//
// This is Payne and Hanek's reduction. The bits of 1 / (2 pi) that would only give whole turns are
// skipped, and the fraction of a turn is worked out in fixed point.
OUT_OF_LINE __attribute__((const)) T reduce_large(T x, uint quarters) {
  const uint exponent = (BITS_OF(x) & EXPONENT_MASK) >> FRACTION_BITS;
  const uint position = 64 + exponent - EXPONENT_BIAS - FRACTION_BITS;
  const ulong mantissa = (BITS_OF(x) & FRACTION_MASK) + FRACTION_MASK + 1;
  const ulong second = inverse_turn_word(position + 64);
  ulong turns = mantissa * inverse_turn_word(position) + high_product(mantissa, second);
#if BITS == 64
  const ulong carried = high_product(mantissa, inverse_turn_word(position + 128));
  const ulong below = mantissa * second + carried;
  turns += (below < carried) + (below >> 63);  // The second term lets `below` be read as signed.
#endif

  // sin(-x + q) = -sin(x - q), and each half turn flips the sign again.
  turns += (ulong)(has_sign(x) ? -quarters : quarters) << 62;
  const ulong half_turn = (turns + (1ul << 62)) & (1ul << 63);
  const long rest = turns - half_turn;
  const double head = rest;
#if BITS == 32
  const T angle = head * (0x1p-63 * M_PI);
#else
  const T tail = mad((long)below, 0x1p-64, rest - (long)head);
  const T angle = 0x1p-63 * fma(head, PI, mad(head, PI_TAIL, tail * PI));
#endif
  // Infinity and NaN give NaN.
  return times_sign(half_turn ? -angle : angle, x) + (x - x);
}

// x - n * step * pi, for a step that is a power of two.
HELPER T subtract_pi(T x, T n, T step) {
  return mad(-n, step * PI_PART_3, fma(-n, step * PI_PART_2, fma(-n, step * PI_PART_1, x)));
}

// `value`, negated if the integer in the low bits of `rounded` is odd.
HELPER T negate_if_odd(T value, T rounded) {
  return FROM_BITS(BITS_OF(value) ^ BITS_OF(rounded) << (BITS - 1));
}

BUILTIN T sin(T x) {
  const T rounded = mad(x, INVERSE_PI, ROUNDER);
  T r = negate_if_odd(subtract_pi(x, rounded - ROUNDER, 1), rounded);
  if (RARELY(fabs(x) > LARGE)) r = reduce_large(x, 0);
  return sin_near_zero(r);
}

BUILTIN T cos(T x) {
  const T magnitude = fabs(x);
  const T rounded = mad(magnitude, INVERSE_PI, 0.5f) + ROUNDER;
  T r = negate_if_odd(subtract_pi(magnitude, (rounded - ROUNDER) - 0.5f, 1), rounded);
  if (RARELY(magnitude > LARGE)) r = reduce_large(x, 1);
  return sin_near_zero(r);
}

// An angle as whole quarter turns, modulo 4, and a rest within pi/4.
typedef struct {
  UNSIGNED quarters;
  T rest;
} Quartered;

HELPER Quartered reduce_to_quarters(T x) {
  const T rounded = mad(x, 2 * INVERSE_PI, ROUNDER);
  Quartered angle = {BITS_OF(rounded), subtract_pi(x, rounded - ROUNDER, 0.5f)};
  if (RARELY(fabs(x) > LARGE)) {
    const T for_sine = reduce_large(x, 0);
    const T for_cosine = reduce_large(x, 1);
    const bool odd = fabs(for_sine) > fabs(for_cosine);
    const T larger = odd ? for_sine : for_cosine;
    angle.quarters = odd + 2 * has_sign(larger);
    angle.rest = times_sign(odd ? -for_cosine : for_sine, larger);
  }
  return angle;
}

BUILTIN T sincos(T x, generic T* cosine) {
  const Quartered angle = reduce_to_quarters(x);
  const T square = angle.rest * angle.rest;
  const T sin_rest = odd_series(angle.rest, square, POLYNOMIAL(SHORT_SIN_TERMS, square));
  const T cos_rest = mad(POLYNOMIAL(SHORT_COS_TERMS, square), square, 1);
  const bool odd = angle.quarters & 1;
  const T half_turn = FROM_BITS(angle.quarters << (BITS - 2));
  *cosine = times_sign(odd ? -sin_rest : cos_rest, half_turn);
  return times_sign(odd ? cos_rest : sin_rest, half_turn);
}

BUILTIN T tan(T x) {
  const Quartered angle = reduce_to_quarters(x);
  const T tangent = tan_near_zero(angle.rest);
  return angle.quarters & 1 ? -1 / tangent : tangent;
}
