// Reductions and scans over whichever lanes of a sub-group are active.
#include "lanes.h"

// The highest of `lanes` below this one, or -1.
HELPER int lane_before(uint lanes) {
  const uint below = (1u << __weft_sub_group_local_id()) - 1;
  return 31 - __builtin_clzg(lanes & below, 32);
}

// Scans `lanes`, which are active, include this one and number at most `count`. Each lane holds the
// result for a run that ends with it, and knows the lane before that run. Joining that lane's run
// doubles the length, so gaps cost nothing.
HELPER T scan_among(Operation operation, T x, uint lanes, uint count) {
  int before = lane_before(lanes);
  UNROLLED
  for (uint step = 0; step < MOST_STEPS; step++) {
    if (1u << step >= count) continue;
    const T both = combine(operation, value_of_lane(x, before), x);
    const int further = __weft_shuffle(before, before);
    x = before >= 0 ? both : x;
    before = before >= 0 ? further : before;
  }
  return x;
}

HELPER T reduce_among(Operation operation, T x, uint lanes, uint count) {
  return value_of_lane(scan_among(operation, x, lanes, count), 31 - __builtin_clz(lanes));
}

HELPER T active_reduce(Operation operation, T x) {
  return reduce_among(operation, x, __weft_ballot(true), __weft_max_sub_group_size());
}

HELPER T active_scan_inclusive(Operation operation, T x) {
  return scan_among(operation, x, __weft_ballot(true), __weft_max_sub_group_size());
}

HELPER T active_scan_exclusive(Operation operation, T x) {
  const uint lanes = __weft_ballot(true);
  const int before = lane_before(lanes);
  const T result =
      value_of_lane(scan_among(operation, x, lanes, __weft_max_sub_group_size()), before);
  return before >= 0 ? result : identity(operation);
}

HELPER T cluster_reduce(Operation operation, T x, uint cluster_size) {
  const uint cluster = lanes_of_cluster(cluster_size);
  return reduce_among(operation, x, __weft_ballot(true) & cluster, cluster_size);
}

#define COMBINATIONS(name)                                                         \
  COLLECTIVE BUILTIN T sub_group_non_uniform_reduce_##name(T x) {                  \
    return active_reduce(op_##name, x);                                            \
  }                                                                                \
  COLLECTIVE BUILTIN T sub_group_non_uniform_scan_inclusive_##name(T x) {          \
    return active_scan_inclusive(op_##name, x);                                    \
  }                                                                                \
  COLLECTIVE BUILTIN T sub_group_non_uniform_scan_exclusive_##name(T x) {          \
    return active_scan_exclusive(op_##name, x);                                    \
  }                                                                                \
  COLLECTIVE BUILTIN T sub_group_clustered_reduce_##name(T x, uint cluster_size) { \
    return cluster_reduce(op_##name, x, cluster_size);                             \
  }

COMBINATIONS(add)
COMBINATIONS(mul)
COMBINATIONS(min)
COMBINATIONS(max)

#if !IS_FLOAT
COMBINATIONS(and)
COMBINATIONS(or)
COMBINATIONS(xor)
#endif
