// cl_khr_kernel_clock. One clock for the whole device serves every scope.
#include "builtin.h"

#define CLOCK(scope)                                                \
  BUILTIN ulong clock_read_##scope(void) { return __weft_clock(); } \
  BUILTIN uint2 clock_read_hilo_##scope(void) { return as_uint2(__weft_clock()); }

CLOCK(device)
CLOCK(work_group)
CLOCK(sub_group)
