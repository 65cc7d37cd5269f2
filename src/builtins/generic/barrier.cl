// The barriers of groups and sub-groups.
#include "builtin.h"

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags, memory_order, memory_scope);

// A target's barrier orders all memory within the group, whichever flags are given.
BUILTIN COLLECTIVE void barrier(cl_mem_fence_flags) { __weft_barrier(); }
BUILTIN COLLECTIVE void work_group_barrier(cl_mem_fence_flags) { __weft_barrier(); }
BUILTIN COLLECTIVE void sub_group_barrier(cl_mem_fence_flags) { __weft_sub_group_barrier(); }
BUILTIN COLLECTIVE void wait_group_events(int, generic event_t*) { __weft_barrier(); }

HELPER void fence_beyond_group(memory_order order, memory_scope scope) {
  if (scope == memory_scope_device || scope == memory_scope_all_devices) {
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, order, scope);
  }
}

BUILTIN COLLECTIVE void work_group_barrier(cl_mem_fence_flags, memory_scope scope) {
  fence_beyond_group(memory_order_release, scope);
  __weft_barrier();
  fence_beyond_group(memory_order_acquire, scope);
}

BUILTIN COLLECTIVE void sub_group_barrier(cl_mem_fence_flags, memory_scope scope) {
  fence_beyond_group(memory_order_release, scope);
  __weft_sub_group_barrier();
  fence_beyond_group(memory_order_acquire, scope);
}
