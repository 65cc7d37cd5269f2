// The relational functions that choose or gather bits. A scalar condition holds when it is not
// zero, and a component of a vector when its top bit is set.
#include "builtin.h"

BUILTIN T bitselect(T a, T b, T mask) {
  return FROM_BITS(BITS_OF(a) ^ ((BITS_OF(a) ^ BITS_OF(b)) & BITS_OF(mask)));
}

BUILTIN T select(T a, T b, SIGNED condition) { return condition ? b : a; }
BUILTIN T select(T a, T b, UNSIGNED condition) { return condition ? b : a; }

#define SELECT(n)                                                                   \
  BUILTIN VECTOR(n) select(VECTOR(n) a, VECTOR(n) b, JOIN(SIGNED, n) condition) {   \
    return condition ? b : a;                                                       \
  }                                                                                 \
  BUILTIN VECTOR(n) select(VECTOR(n) a, VECTOR(n) b, JOIN(UNSIGNED, n) condition) { \
    return condition ? b : a;                                                       \
  }
FOR_EACH_WIDTH(SELECT)

#if IS_SIGNED && !IS_FLOAT

BUILTIN int any(T x) { return x < 0; }
BUILTIN int all(T x) { return x < 0; }

#define ANY_AND_ALL(n)                          \
  BUILTIN int any(VECTOR(n) x) {                \
    T merged = 0;                               \
    UNROLLED                                    \
    for (int i = 0; i < n; i++) merged |= x[i]; \
    return merged < 0;                          \
  }                                             \
  BUILTIN int all(VECTOR(n) x) { return !any(~x); }
FOR_EACH_WIDTH(ANY_AND_ALL)

#endif
