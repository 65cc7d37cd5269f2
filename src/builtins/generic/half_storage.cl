// vload_half and vstore_half: floats and doubles that memory holds as halves.
#include "builtin.h"

// The aligned forms differ only in that three elements take the room of four.
#define ROOM(n) (n == 3 ? 4 : n)

BUILTIN float vload_half(size_t offset, const generic half* p) { return p[offset]; }

#define LOADS(n)                                                          \
  BUILTIN half##n vload##n(size_t, const generic half*);                  \
  BUILTIN void vstore##n(half##n, size_t, generic half*);                 \
  BUILTIN float##n vload_half##n(size_t offset, const generic half* p) {  \
    return __builtin_convertvector(vload##n(offset, p), float##n);        \
  }                                                                       \
  BUILTIN float##n vloada_half##n(size_t offset, const generic half* p) { \
    return vload_half##n(0, p + offset * ROOM(n));                        \
  }
FOR_EACH_WIDTH(LOADS)

#define SCALAR_STORES(real, mode)                                              \
  BUILTIN half convert_half##mode(real);                                       \
  BUILTIN void vstore_half##mode(real data, size_t offset, generic half* p) {  \
    p[offset] = convert_half##mode(data);                                      \
  }                                                                            \
  BUILTIN void vstorea_half##mode(real data, size_t offset, generic half* p) { \
    p[offset] = convert_half##mode(data);                                      \
  }

#define VECTOR_STORES(real, mode, n)                                                 \
  BUILTIN half##n convert_half##n##mode(real##n);                                    \
  BUILTIN void vstore_half##n##mode(real##n data, size_t offset, generic half* p) {  \
    vstore##n(convert_half##n##mode(data), offset, p);                               \
  }                                                                                  \
  BUILTIN void vstorea_half##n##mode(real##n data, size_t offset, generic half* p) { \
    vstore_half##n##mode(data, 0, p + offset * ROOM(n));                             \
  }

#define STORES_OF(real, mode)  \
  SCALAR_STORES(real, mode)    \
  VECTOR_STORES(real, mode, 2) \
  VECTOR_STORES(real, mode, 3) \
  VECTOR_STORES(real, mode, 4) \
  VECTOR_STORES(real, mode, 8) \
  VECTOR_STORES(real, mode, 16)

#define STORES(mode) STORES_OF(float, mode) STORES_OF(double, mode)

STORES()
STORES(_rte)
STORES(_rtz)
STORES(_rtp)
STORES(_rtn)
