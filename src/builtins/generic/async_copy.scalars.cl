// Copies between local and global memory. The group's work-items share the copy out and do it at
// once; wait_group_events is the barrier after which each sees the others' parts.
#include "group.h"

// A vector of three is copied as one of four, its `unit`. Prefetching is left to the hardware.
#define COPIES(type, unit)                                                                        \
  HELPER void copy(generic type* to, size_t to_stride, const generic type* from,                  \
                   size_t from_stride, size_t count) {                                            \
    for (size_t i = local_linear_id(); i < count; i += group_size()) {                            \
      ((generic unit*)to)[i * to_stride] = ((const generic unit*)from)[i * from_stride];          \
    }                                                                                             \
  }                                                                                               \
  BUILTIN event_t async_work_group_copy(generic type* to, const generic type* from, size_t count, \
                                        event_t event) {                                          \
    copy(to, 1, from, 1, count);                                                                  \
    return event;                                                                                 \
  }                                                                                               \
  BUILTIN event_t async_work_group_strided_copy(local type* to, const global type* from,          \
                                                size_t count, size_t stride, event_t event) {     \
    copy(to, 1, from, stride, count);                                                             \
    return event;                                                                                 \
  }                                                                                               \
  BUILTIN event_t async_work_group_strided_copy(global type* to, const local type* from,          \
                                                size_t count, size_t stride, event_t event) {     \
    copy(to, stride, from, 1, count);                                                             \
    return event;                                                                                 \
  }                                                                                               \
  BUILTIN void prefetch(const generic type*, size_t) {}

COPIES(T, T)
COPIES(VECTOR(2), VECTOR(2))
COPIES(VECTOR(3), VECTOR(4))
COPIES(VECTOR(4), VECTOR(4))
COPIES(VECTOR(8), VECTOR(8))
COPIES(VECTOR(16), VECTOR(16))
