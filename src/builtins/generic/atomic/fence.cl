// Fences, which order one work-item's accesses and wait for no other.
#include "scope.h"

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags, memory_order order, memory_scope scope) {
  __scoped_atomic_thread_fence(order, clang_scope(scope));
}

// The specification gives the old fences the scope of a group. Programs written for GPUs also use
// them on global memory to publish data to other groups, so there they reach the whole device.
HELPER void fence(cl_mem_fence_flags flags, memory_order order) {
  const bool is_global = flags & CLK_GLOBAL_MEM_FENCE;
  atomic_work_item_fence(flags, order, is_global ? memory_scope_device : memory_scope_work_group);
}

BUILTIN void mem_fence(cl_mem_fence_flags flags) { fence(flags, memory_order_acq_rel); }
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { fence(flags, memory_order_acquire); }
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { fence(flags, memory_order_release); }
