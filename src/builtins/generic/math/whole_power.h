// Small whole powers, by multiplication. With a constant exponent nothing else remains of pow.
#pragma once

#include "real.h"

#define LARGEST_MULTIPLIED 8

HELPER bool is_multiplied_out(T y) {
  return (trunc(y) == y) & (y >= 0) & (y <= LARGEST_MULTIPLIED);
}

HELPER T multiply_out(T x, int n) {
  T product = 1;
#pragma unroll
  for (int bit = 1; bit <= LARGEST_MULTIPLIED; bit *= 2) {
    product *= n & bit ? x : 1;
    x *= x;
  }
  return product;
}
