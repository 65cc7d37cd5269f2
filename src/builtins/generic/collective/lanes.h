// Moving and combining values of type T among the lanes of a sub-group.
#pragma once

#include "group.h"

// A sub-group has at most 2^5 lanes. Steps beyond its real size fold away.
#define MOST_STEPS 5

HELPER T value_of_lane(T x, uint lane) {
#if BITS == 64
  const uint2 halves = as_uint2(x);
  return FROM_BITS(
      as_ulong((uint2)(__weft_shuffle(halves.x, lane), __weft_shuffle(halves.y, lane))));
#else
  return FROM_BITS(__weft_shuffle(BITS_OF(x), lane));
#endif
}

typedef enum { op_add, op_mul, op_min, op_max, op_and, op_or, op_xor } Operation;

HELPER T identity(Operation operation) {
  switch (operation) {
    case op_mul: return 1;
    case op_min: return HIGHEST;
    case op_max: return LOWEST;
    case op_and: return -1;
    default: return 0;
  }
}

HELPER T combine(Operation operation, T a, T b) {
  switch (operation) {
#if IS_FLOAT
    case op_mul: return a * b;
    case op_min: return __builtin_elementwise_minnum(a, b);
    case op_max: return __builtin_elementwise_maxnum(a, b);
    default: return a + b;
#else
    case op_mul: return (ulong)a * (ulong)b;
    case op_min: return LESSER(a, b);
    case op_max: return GREATER(a, b);
    case op_and: return a & b;
    case op_or: return a | b;
    case op_xor: return a ^ b;
    default: return (UNSIGNED)a + (UNSIGNED)b;
#endif
  }
}

// The next three need every lane of the sub-group to take part. Their shuffles have fixed patterns.

HELPER T reduce(Operation operation, T x) {
  const uint size = sub_group_size();
  UNROLLED
  for (uint step = 0; step < MOST_STEPS; step++) {
    const uint distance = 1 << step;
    if (distance >= __weft_max_sub_group_size()) continue;
    const uint partner = __weft_sub_group_local_id() ^ distance;
    const T both = combine(operation, x, value_of_lane(x, partner));
    x = partner < size ? both : x;
  }
  // In a short sub-group, only lane 0 is sure to have heard from all.
  return value_of_lane(x, 0);
}

HELPER T scan_inclusive(Operation operation, T x) {
  const uint lane = __weft_sub_group_local_id();
  UNROLLED
  for (uint step = 0; step < MOST_STEPS; step++) {
    const uint distance = 1 << step;
    if (distance >= __weft_max_sub_group_size()) continue;
    const T both = combine(operation, value_of_lane(x, lane - distance), x);
    x = lane >= distance ? both : x;
  }
  return x;
}

HELPER T scan_exclusive(Operation operation, T x) {
  const uint lane = __weft_sub_group_local_id();
  const T before = value_of_lane(scan_inclusive(operation, x), lane - 1);
  return lane > 0 ? before : identity(operation);
}
