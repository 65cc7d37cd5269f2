
// Each of these writes value k of one array.

// Multiplies by the table, and pads with zeros or cuts short, from one length to another.
INLINE void modulate(STEP_PARAMETERS, size_t array, uint k, uint from, uint to, uint stride) {
  complex_t value = 0;
  if (k < from * stride) {
    value = load(in + array * from * stride + k, sign);
    value = times(value, entry(table, min(from, to), k / stride));
  }
  out[array * to * stride + k] = value * factor;
}

// Makes the spectrum of a real signal from that of its pairs: first the spectra of its even and its
// odd values, by their symmetry, and then one step of radix 2.
INLINE void untangle(STEP_PARAMETERS, size_t array, uint k, uint pairs) {
  in += array * pairs;
  const complex_t a = in[k < pairs ? k : 0];
  const complex_t b = conjugate(in[k > 0 ? pairs - k : 0]);
  const complex_t odd = times(times_minus_i(a - b), entry(table, pairs + 1, k));
  out[array * (pairs + 1) + k] = (a + b + odd) * LITERAL(0.5);
}

// The reverse. The two ends of a real signal's spectrum are real, whatever the input says.
INLINE void tangle(STEP_PARAMETERS, size_t array, uint k, uint pairs) {
  in += array * (pairs + 1);
  const complex_t a = load(in + k, k > 0);
  const complex_t b = conjugate(load(in + pairs - k, k > 0));
  const complex_t odd = times(times_minus_i(b - a), conjugate(entry(table, pairs + 1, k)));
  out[array * pairs + k] = (a + b + odd) * LITERAL(0.5);
}

// A real signal of odd length is transformed as a complex one, with these four on either side.

INLINE void widen(STEP_PARAMETERS, size_t array, uint k, uint length) {
  out[array * length + k] = (complex_t)(((global const real*)in)[array * length + k], 0);
}

INLINE void keep_half(STEP_PARAMETERS, size_t array, uint k, uint length) {
  out[array * (length / 2 + 1) + k] = in[array * length + k];
}

INLINE void mirror_half(STEP_PARAMETERS, size_t array, uint k, uint length) {
  in += array * (length / 2 + 1);
  out[array * length + k] = k <= length / 2 ? in[k] : conjugate(in[length - k]);
}

INLINE void narrow(STEP_PARAMETERS, size_t array, uint k, uint length) {
  ((global real*)out)[array * length + k] = in[array * length + k].x;
}
