// What a generic pointer points into. Clang calls to_global and its kin by these unmangled names.
#include "builtin.h"

global void* __to_global(generic void* p) {
  return __weft_is_local(p) || __weft_is_private(p) ? 0 : (global void*)p;
}

local void* __to_local(generic void* p) { return __weft_is_local(p) ? (local void*)p : 0; }
__private void* __to_private(generic void* p) {
  return __weft_is_private(p) ? (__private void*)p : 0;
}

BUILTIN cl_mem_fence_flags get_fence(const generic void* p) {
  return __weft_is_local(p) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

BUILTIN cl_mem_fence_flags get_fence(generic void* p) { return get_fence((const generic void*)p); }
