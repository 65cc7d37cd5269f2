// A chain of dependent multiply-adds on values of type T, which is a float or a vector of them.
kernel void run(global const T* in, global T* out, int rounds) {
  T x = in[get_global_id(0)], y = 0.5f;
  for (int i = 0; i < rounds; i++) {
    y = mad(y, x, 0.25f);
    y = mad(y, x, -0.5f);
    y = mad(y, x, 0.75f);
    y = mad(y, x, x);
  }
  out[get_global_id(0)] = y;
}
