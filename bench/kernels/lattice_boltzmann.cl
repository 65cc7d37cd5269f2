// Streams and collides nine populations on a periodic grid with obstacles.
constant int step_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
constant int step_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
constant int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};

kernel void run(global const float* in, global const uchar* solid, global float* out, int n) {
  int x = get_global_id(0), y = get_global_id(1), cell = y * n + x;
  float f[9], density = 0, u = 0, v = 0;
  for (int k = 0; k < 9; k++) {
    f[k] = in[k * n * n + (y - step_y[k] + n) % n * n + (x - step_x[k] + n) % n];
    density += f[k];
    u += step_x[k] * f[k];
    v += step_y[k] * f[k];
  }
  u /= density;
  v /= density;
  for (int k = 0; k < 9; k++) {
    float weight = k == 0 ? 4.0f / 9 : k < 5 ? 1.0f / 9 : 1.0f / 36;
    float along = 3 * (step_x[k] * u + step_y[k] * v);
    float settled = weight * density * (1 + along + 0.5f * along * along - 1.5f * (u * u + v * v));
    out[k * n * n + cell] = solid[cell] ? f[opposite[k]] : f[k] + 1.2f * (settled - f[k]);
  }
}
