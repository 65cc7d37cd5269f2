// What every file of builtins starts with.
//
// OpenCL C's types, constants and as_TYPE are known here, but its functions are not: a file uses
// Clang's __builtin functions, or declares the builtin that it calls.
#pragma once

#include <opencl-c-base.h>

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#include "primitives.h"

// A function that programs call, and one that only its own file does.
#define BUILTIN __attribute__((overloadable))
#define HELPER static inline __attribute__((overloadable, always_inline))

// A long function for rare arguments. On a CPU it is called once for each lane that needs it, so it
// takes and returns scalars by value.
#define OUT_OF_LINE static __attribute__((overloadable, noinline, cold))

// The condition of a branch that a gang skips when no lane takes it.
#define RARELY(condition) __builtin_expect(!!(condition), 0)

// Joins two tokens after expanding them: JOIN(T, 4) is float4.
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b

// Removes the parentheses from a macro argument that holds commas.
#define LIST(...) __VA_ARGS__

// Expands DEFINE(n) for each width of a vector.
#define FOR_EACH_WIDTH(DEFINE) DEFINE(2) DEFINE(3) DEFINE(4) DEFINE(8) DEFINE(16)

// The lesser and the greater of two integers of one type.
#define LESSER __builtin_elementwise_min
#define GREATER __builtin_elementwise_max

// Marks a loop over components or steps, which must not reach a kernel as a loop.
#define UNROLLED _Pragma("unroll")

// a * b + c, fused where that is quick.
#define MULTIPLY_ADD(type)                                                    \
  HELPER type multiply_add(type a, type b, type c) {                          \
    return __weft_has_fma() ? __builtin_elementwise_fma(a, b, c) : a * b + c; \
  }
MULTIPLY_ADD(float)
MULTIPLY_ADD(double)
#undef MULTIPLY_ADD

#ifdef T
#include "traits.h"
#endif
