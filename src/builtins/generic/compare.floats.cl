// The relational functions that compare or classify floating-point numbers.
#include "builtin.h"

BUILTIN int isequal(T x, T y) { return x == y; }
BUILTIN int isnotequal(T x, T y) { return x != y; }
BUILTIN int isgreater(T x, T y) { return x > y; }
BUILTIN int isgreaterequal(T x, T y) { return x >= y; }
BUILTIN int isless(T x, T y) { return x < y; }
BUILTIN int islessequal(T x, T y) { return x <= y; }
BUILTIN int islessgreater(T x, T y) { return __builtin_islessgreater(x, y); }
BUILTIN int isordered(T x, T y) { return !__builtin_isunordered(x, y); }
BUILTIN int isunordered(T x, T y) { return __builtin_isunordered(x, y); }

BUILTIN int isfinite(T x) { return __builtin_elementwise_abs(x) < HIGHEST; }
BUILTIN int isinf(T x) { return __builtin_elementwise_abs(x) == HIGHEST; }
BUILTIN int isnan(T x) { return x != x; }
BUILTIN int isnormal(T x) { return __builtin_isnormal(x); }
BUILTIN int signbit(T x) { return (SIGNED)BITS_OF(x) < 0; }
