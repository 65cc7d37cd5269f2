// The shape of the calling work-item's group and sub-group.
#pragma once

#include "builtin.h"

HELPER uint group_size(void) {
  return __weft_local_size(0) * __weft_local_size(1) * __weft_local_size(2);
}

HELPER size_t local_linear_id(void) {
  const size_t row = __weft_local_id(2) * __weft_local_size(1) + __weft_local_id(1);
  return row * __weft_local_size(0) + __weft_local_id(0);
}

HELPER uint sub_groups_for(uint work_items) {
  return (work_items + __weft_max_sub_group_size() - 1) / __weft_max_sub_group_size();
}

// The linear local id of lane 0. Subtracting the lane lets the vectoriser see that it is uniform.
HELPER uint sub_group_start(void) { return (uint)local_linear_id() - __weft_sub_group_local_id(); }

HELPER uint sub_group_id(void) { return sub_group_start() / __weft_max_sub_group_size(); }

// Folds to a constant when the size of the group is known and leaves no short sub-group.
HELPER uint sub_group_size(void) {
  const uint full = __weft_max_sub_group_size();
  const uint rest = LESSER(full, group_size() - sub_group_start());
  return group_size() % full == 0 ? full : rest;
}

// One bit for each lane in this work-item's cluster, whose size is a power of two.
HELPER uint lanes_of_cluster(uint size) {
  return UINT_MAX >> (32 - size) << (__weft_sub_group_local_id() & -size);
}
