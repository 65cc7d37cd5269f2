// Random walks in double precision.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
double draw(ulong* state) {
  *state = *state * 6364136223846793005ul + 1442695040888963407ul;
  return ((*state >> 11) + 1) * 0x1p-53;
}
kernel void run(global double* price, int steps) {
  ulong state = get_global_id(0);
  double value = 1;
  for (int step = 0; step < steps; step++) {
    double radius = sqrt(-2 * log(draw(&state)));
    value *= exp(0.01 * radius * cos(2 * M_PI * draw(&state)));
  }
  price[get_global_id(0)] = value;
}
