// Where a work-item is in its range, its group and its sub-group.
#include "group.h"

// A primitive takes a literal dimension. A constant `dimension`, the usual case, folds to one call.
#define BY_DIMENSION(name, beyond)                                \
  BUILTIN size_t get_##name(uint dimension) {                     \
    const size_t x = __weft_##name(0);                            \
    const size_t y = __weft_##name(1);                            \
    const size_t z = __weft_##name(2);                            \
    const size_t z_or_beyond = dimension == 2 ? z : beyond;       \
    return dimension == 0 ? x : dimension == 1 ? y : z_or_beyond; \
  }

BY_DIMENSION(global_id, 0)
BY_DIMENSION(local_id, 0)
BY_DIMENSION(group_id, 0)
BY_DIMENSION(global_offset, 0)
BY_DIMENSION(global_size, 1)
BY_DIMENSION(local_size, 1)
BY_DIMENSION(enqueued_local_size, 1)
BY_DIMENSION(num_groups, 1)

BUILTIN uint get_work_dim(void) { return __weft_work_dim(); }

BUILTIN size_t get_global_linear_id(void) {
  const size_t x = __weft_global_id(0) - __weft_global_offset(0);
  const size_t y = __weft_global_id(1) - __weft_global_offset(1);
  const size_t z = __weft_global_id(2) - __weft_global_offset(2);
  return (z * __weft_global_size(1) + y) * __weft_global_size(0) + x;
}

BUILTIN size_t get_local_linear_id(void) { return local_linear_id(); }

BUILTIN uint get_max_sub_group_size(void) { return __weft_max_sub_group_size(); }
BUILTIN uint get_sub_group_local_id(void) { return __weft_sub_group_local_id(); }
BUILTIN uint get_sub_group_id(void) { return sub_group_id(); }
BUILTIN uint get_sub_group_size(void) { return sub_group_size(); }
BUILTIN uint get_num_sub_groups(void) { return sub_groups_for(group_size()); }

BUILTIN uint get_enqueued_num_sub_groups(void) {
  return sub_groups_for(__weft_enqueued_local_size(0) * __weft_enqueued_local_size(1) *
                        __weft_enqueued_local_size(2));
}
