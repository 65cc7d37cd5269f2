// vloadn and vstoren: one access of n elements, aligned only as an element is.
#include "builtin.h"

#define LOAD_AND_STORE(n)                                               \
  typedef VECTOR(n) __attribute__((aligned(sizeof(T)))) Unaligned##n;   \
  BUILTIN VECTOR(n) vload##n(size_t offset, const generic T* p) {       \
    return *(const generic Unaligned##n*)(p + offset * n);              \
  }                                                                     \
  BUILTIN void vstore##n(VECTOR(n) data, size_t offset, generic T* p) { \
    *(generic Unaligned##n*)(p + offset * n) = data;                    \
  }

LOAD_AND_STORE(2)
LOAD_AND_STORE(4)
LOAD_AND_STORE(8)
LOAD_AND_STORE(16)

// Clang accesses a vector of three as four elements, but a matrix as exactly what it holds.
typedef T __attribute__((matrix_type(3, 1))) Three;

BUILTIN VECTOR(3) vload3(size_t offset, const generic T* p) {
  const Three three = *(const generic Three*)(p + offset * 3);
  return (VECTOR(3))(three[0][0], three[1][0], three[2][0]);
}

BUILTIN void vstore3(VECTOR(3) data, size_t offset, generic T* p) {
  Three three;
  UNROLLED
  for (int i = 0; i < 3; i++) three[i][0] = data[i];
  *(generic Three*)(p + offset * 3) = three;
}
