// Barriers and fences.
#include "builtin.h"

// A target's barrier orders all memory within the group, whichever flags are given.
BUILTIN COLLECTIVE void barrier(cl_mem_fence_flags) { __weft_barrier(); }
