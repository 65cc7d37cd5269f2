// The atomic functions that OpenCL C takes from C11, and those of cl_ext_float_atomics.
//
// Clang expands an order and a scope that it does not know into switches, which fold on inlining.
#include "scope.h"

#define OBJECT volatile generic JOIN(atomic_, T) * object
#define AS_VALUE ((generic T*)object)
#define AS_BITS ((generic UNSIGNED*)object)

// Defines the forms of a function that leave out its scope, or its order too.
#define DEFAULTS(result, name, parameters, arguments)                                  \
  BUILTIN result name##_explicit(LIST parameters, memory_order order) {                \
    return name##_explicit(LIST arguments, order, memory_scope_device);                \
  }                                                                                    \
  BUILTIN result name(LIST parameters) {                                               \
    return name##_explicit(LIST arguments, memory_order_seq_cst, memory_scope_device); \
  }

BUILTIN void atomic_init(OBJECT, T value) { *AS_VALUE = value; }

BUILTIN T atomic_load_explicit(OBJECT, memory_order order, memory_scope scope) {
  return FROM_BITS(__scoped_atomic_load_n(AS_BITS, order, clang_scope(scope)));
}
DEFAULTS(T, atomic_load, (OBJECT), (object))

BUILTIN void atomic_store_explicit(OBJECT, T value, memory_order order, memory_scope scope) {
  __scoped_atomic_store_n(AS_BITS, BITS_OF(value), order, clang_scope(scope));
}
DEFAULTS(void, atomic_store, (OBJECT, T value), (object, value))

BUILTIN T atomic_exchange_explicit(OBJECT, T value, memory_order order, memory_scope scope) {
  return FROM_BITS(__scoped_atomic_exchange_n(AS_BITS, BITS_OF(value), order, clang_scope(scope)));
}
DEFAULTS(T, atomic_exchange, (OBJECT, T value), (object, value))

// The order on failure may be no stronger than that on success, so the strongest allowed serves.
HELPER bool compare_exchange(OBJECT, generic T* expected, T desired, memory_order order,
                             memory_scope scope) {
#define ATTEMPT(success, failure)                                                            \
  __scoped_atomic_compare_exchange_n(AS_BITS, (generic UNSIGNED*)expected, BITS_OF(desired), \
                                     false, success, failure, clang_scope(scope))
  switch (order) {
    case memory_order_relaxed: return ATTEMPT(__ATOMIC_RELAXED, __ATOMIC_RELAXED);
    case memory_order_seq_cst: return ATTEMPT(__ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    default: return ATTEMPT(__ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  }
}

#define COMPARE_EXCHANGE(name)                                                                     \
  BUILTIN bool name##_explicit(OBJECT, generic T* expected, T desired, memory_order success,       \
                               memory_order, memory_scope scope) {                                 \
    return compare_exchange(object, expected, desired, success, scope);                            \
  }                                                                                                \
  BUILTIN bool name##_explicit(OBJECT, generic T* expected, T desired, memory_order success,       \
                               memory_order) {                                                     \
    return compare_exchange(object, expected, desired, success, memory_scope_device);              \
  }                                                                                                \
  BUILTIN bool name(OBJECT, generic T* expected, T desired) {                                      \
    return compare_exchange(object, expected, desired, memory_order_seq_cst, memory_scope_device); \
  }

COMPARE_EXCHANGE(atomic_compare_exchange_strong)
COMPARE_EXCHANGE(atomic_compare_exchange_weak)

#define FETCH(operation, operand)                                                          \
  BUILTIN T atomic_fetch_##operation##_explicit(OBJECT, operand value, memory_order order, \
                                                memory_scope scope) {                      \
    return __scoped_atomic_fetch_##operation(AS_VALUE, value, order, clang_scope(scope));  \
  }                                                                                        \
  DEFAULTS(T, atomic_fetch_##operation, (OBJECT, operand value), (object, value))

FETCH(add, T)
FETCH(sub, T)
FETCH(min, T)
FETCH(max, T)

#if !IS_FLOAT
FETCH(and, T)
FETCH(or, T)
FETCH(xor, T)
#endif

// An atomic_uintptr_t moves by a ptrdiff_t.
#if BITS == 64 && !IS_SIGNED
FETCH(add, ptrdiff_t)
FETCH(sub, ptrdiff_t)
#endif

// An atomic_flag is an atomic_int.
#if BITS == 32 && IS_SIGNED && !IS_FLOAT

BUILTIN bool atomic_flag_test_and_set_explicit(OBJECT, memory_order order, memory_scope scope) {
  return atomic_exchange_explicit(object, 1, order, scope) != 0;
}
DEFAULTS(bool, atomic_flag_test_and_set, (OBJECT), (object))

BUILTIN void atomic_flag_clear_explicit(OBJECT, memory_order order, memory_scope scope) {
  atomic_store_explicit(object, 0, order, scope);
}
DEFAULTS(void, atomic_flag_clear, (OBJECT), (object))

#endif
