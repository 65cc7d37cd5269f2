// The atomic functions of OpenCL C 1.1, and the atom_ functions of the extensions before it.
#include "builtin.h"

#define SCOPE __MEMORY_SCOPE_DEVICE

#define UPDATE(name, operation)                                                        \
  BUILTIN T atom_##name(volatile generic T* p, T value) {                              \
    return __scoped_atomic_##operation((generic T*)p, value, __ATOMIC_RELAXED, SCOPE); \
  }                                                                                    \
  BUILTIN T atomic_##name(volatile generic T* p, T value) { return atom_##name(p, value); }

UPDATE(add, fetch_add)
UPDATE(sub, fetch_sub)
UPDATE(min, fetch_min)
UPDATE(max, fetch_max)
UPDATE(and, fetch_and)
UPDATE(or, fetch_or)
UPDATE(xor, fetch_xor)

BUILTIN T atom_inc(volatile generic T* p) { return atom_add(p, (T)1); }
BUILTIN T atom_dec(volatile generic T* p) { return atom_sub(p, (T)1); }
BUILTIN T atomic_inc(volatile generic T* p) { return atom_inc(p); }
BUILTIN T atomic_dec(volatile generic T* p) { return atom_dec(p); }

// The specification orders nothing, but programs build locks from the two exchanges. On a CPU it
// costs nothing to keep the accesses that they guard in their place.
#define EXCHANGE_ORDER (__weft_is_gpu() ? __ATOMIC_RELAXED : __ATOMIC_ACQ_REL)

BUILTIN T atom_xchg(volatile generic T* p, T value) {
  return __scoped_atomic_exchange_n((generic T*)p, value, EXCHANGE_ORDER, SCOPE);
}

BUILTIN T atom_cmpxchg(volatile generic T* p, T expected, T value) {
  __scoped_atomic_compare_exchange_n((generic T*)p, &expected, value, false, EXCHANGE_ORDER,
                                     __ATOMIC_RELAXED, SCOPE);
  return expected;
}

BUILTIN T atomic_xchg(volatile generic T* p, T value) { return atom_xchg(p, value); }

BUILTIN T atomic_cmpxchg(volatile generic T* p, T expected, T value) {
  return atom_cmpxchg(p, expected, value);
}

#if BITS == 32 && IS_SIGNED
BUILTIN float atomic_xchg(volatile generic float* p, float value) {
  return as_float(atom_xchg((volatile generic int*)p, as_int(value)));
}
#endif
