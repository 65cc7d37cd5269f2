// Permutations of a vector's components. With a constant mask they fold to plain moves.
#include "builtin.h"

// Picks m components from vectors of n.
#define SHUFFLE(n, m)                                                                 \
  BUILTIN VECTOR(m) shuffle(VECTOR(n) x, JOIN(UNSIGNED, m) mask) {                    \
    VECTOR(m) result;                                                                 \
    UNROLLED                                                                          \
    for (int i = 0; i < m; i++) result[i] = x[(uint)mask[i] % n];                     \
    return result;                                                                    \
  }                                                                                   \
  BUILTIN VECTOR(m) shuffle2(VECTOR(n) x, VECTOR(n) y, JOIN(UNSIGNED, m) mask) {      \
    return (mask & (UNSIGNED)n) != (UNSIGNED)0 ? shuffle(y, mask) : shuffle(x, mask); \
  }

#define SHUFFLES_OF(n) SHUFFLE(n, 2) SHUFFLE(n, 4) SHUFFLE(n, 8) SHUFFLE(n, 16)

SHUFFLES_OF(2)
SHUFFLES_OF(4)
SHUFFLES_OF(8)
SHUFFLES_OF(16)
