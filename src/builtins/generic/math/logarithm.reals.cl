// log, log2, log10 and log1p.
#include "logarithm.h"

BUILTIN T log(T x) {
  const Split parts = split(x);
  return mad(parts.exponent, LN2, log_of_mantissa(parts.mantissa));
}

BUILTIN T log2(T x) {
  const Split parts = split(x);
  return mad(log_of_mantissa(parts.mantissa), LOG2_E, parts.exponent);
}

BUILTIN T log10(T x) {
  const Split parts = split(x);
  // With the constant in two parts, powers of ten have whole logarithms.
  const T rest = mad(log_of_mantissa(parts.mantissa), LOG10_E, parts.exponent * LOG10_2_PART_2);
  return mad(parts.exponent, LOG10_2_PART_1, rest);
}

BUILTIN T log1p(T x) {
  const T sum = 1 + x;
  if (RARELY(!is_positive_normal(sum))) return sum == 0 ? -INFINITY : sum < 0 ? NAN : x;
  const Split parts = split_normal(sum);
  const T lost_in_sum = (x - (sum - 1)) / sum;
  const T f = parts.mantissa - 1;
  const T rest = f + log1p_excess(f, mad(parts.exponent, LN2_PART_2, lost_in_sum));
  return copysign(mad(parts.exponent, LN2_PART_1, rest), x);
}
