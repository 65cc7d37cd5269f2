// Two steps of heat flow on a chip. Each group loads a tile with a halo that shrinks at every step.
#define TILE 16
#define STEPS 2
kernel void run(global const float* power, global const float* in, global float* out, int n) {
  local float heat[TILE][TILE], next[TILE][TILE];
  int tx = get_local_id(0), ty = get_local_id(1);
  int x = get_group_id(0) * (TILE - 2 * STEPS) - STEPS + tx;
  int y = get_group_id(1) * (TILE - 2 * STEPS) - STEPS + ty;
  bool on_chip = x >= 0 && x < n && y >= 0 && y < n;
  float source = 0;
  if (on_chip) {
    heat[ty][tx] = in[y * n + x];
    source = power[y * n + x];
  }
  int west = x > 0 ? tx - 1 : tx, east = x < n - 1 ? tx + 1 : tx;
  int north = y > 0 ? ty - 1 : ty, south = y < n - 1 ? ty + 1 : ty;
  bool computed = false;
  for (int step = 0; step < STEPS; step++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    computed = on_chip && tx > step && tx < TILE - 1 - step && ty > step && ty < TILE - 1 - step;
    if (computed) {
      float around = heat[north][tx] + heat[south][tx] + heat[ty][west] + heat[ty][east];
      next[ty][tx] = heat[ty][tx] + 0.1f * (source + around - 4 * heat[ty][tx]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (computed) heat[ty][tx] = next[ty][tx];
  }
  if (computed) out[y * n + x] = next[ty][tx];
}
