#ifdef DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double2 complex_t;
#define LITERAL(digits) digits
#else
typedef float real;
typedef float2 complex_t;
#define LITERAL(digits) digits##f
#endif

// A kernel multiplies the imaginary parts that it loads by `sign`, and the two parts that it stores
// by those of `factor`. That conjugates and scales, and so makes an inverse transform.
#define STEP_PARAMETERS                                                                  \
  global const complex_t *in, global complex_t *out, global const real *table, uint arrays, \
      real sign, complex_t factor
#define STEP_ARGUMENTS in, out, table, arrays, sign, factor

#define INLINE __attribute__((always_inline))
#define UNROLL _Pragma("unroll")

INLINE complex_t load(global const complex_t* from, real sign) {
  const complex_t value = *from;
  return (complex_t)(value.x, value.y * sign);
}

// A row of a table is `length` real parts and then as many imaginary ones.
INLINE complex_t entry(global const real* row, uint length, uint index) {
  return (complex_t)(row[index], row[length + index]);
}

INLINE complex_t times(complex_t a, complex_t b) {
  return (complex_t)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

INLINE complex_t times_minus_i(complex_t a) { return (complex_t)(a.y, -a.x); }

INLINE complex_t conjugate(complex_t a) { return (complex_t)(a.x, -a.y); }
