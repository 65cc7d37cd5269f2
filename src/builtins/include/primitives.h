// What builtins may ask of a target. compiler/ir/primitives.hpp lists the same for the compiler.
#pragma once

// Marks a function whose result a work-item never sees change.
#define QUERY __attribute__((const))

// Marks a function at which work-items meet.
#define COLLECTIVE __attribute__((convergent))

// Each takes a literal dimension: 0, 1 or 2.
QUERY ulong __weft_global_id(uint dimension);  // Includes the offset.
QUERY ulong __weft_local_id(uint dimension);
QUERY ulong __weft_group_id(uint dimension);
QUERY ulong __weft_global_size(uint dimension);
QUERY ulong __weft_local_size(uint dimension);  // Of this group, which may be a smaller last one.
QUERY ulong __weft_enqueued_local_size(uint dimension);
QUERY ulong __weft_num_groups(uint dimension);
QUERY ulong __weft_global_offset(uint dimension);
QUERY uint __weft_work_dim(void);

// A sub-group is a run of this many linear local ids: a power of two, at most 32, and a constant
// once the kernel is lowered. Only a group's last sub-group may be shorter.
QUERY uint __weft_max_sub_group_size(void);
QUERY uint __weft_sub_group_local_id(void);

QUERY global void* __weft_program_variables(void);
QUERY global void* __weft_printf_buffer(void);

QUERY bool __weft_is_local(const generic void* pointer);
QUERY bool __weft_is_private(const generic void* pointer);

// Ticks that never decrease within a device.
ulong __weft_clock(void);

// Each orders local and global memory among the work-items that meet at it.
COLLECTIVE void __weft_barrier(void);
COLLECTIVE void __weft_sub_group_barrier(void);

// Bit n is set if lane n of the sub-group is active and its `condition` holds.
COLLECTIVE uint __weft_ballot(bool condition);

// The `value` of `lane`, modulo the maximum sub-group size. Unspecified if that lane is inactive.
COLLECTIVE uint __weft_shuffle(uint value, uint lane);

// Constants by the time a kernel is optimised.
QUERY bool __weft_has_fma(void);
QUERY bool __weft_is_gpu(void);
QUERY bool __weft_has_math_instructions(void);

// For targets with math instructions: x * 2^n for a whole n, and 1 / sqrt(x) within 2^-14.
__attribute__((overloadable, const)) float __weft_scale(float x, float n);
__attribute__((overloadable, const)) double __weft_scale(double x, double n);
__attribute__((const)) float __weft_rsqrt_estimate(float x);

// Local memory for collectives: one element for each sub-group of the group.
QUERY local ulong* __weft_scratch(void);
