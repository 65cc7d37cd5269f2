// Smooths without blurring edges, by weighing neighbours by distance and by difference.
kernel void run(global const float* in, global float* out, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  float centre = in[y * n + x], sum = 0, total = 0;
  for (int dy = -3; dy <= 3; dy++)
    for (int dx = -3; dx <= 3; dx++) {
      if (x + dx < 0 || x + dx >= n || y + dy < 0 || y + dy >= n) continue;
      float value = in[(y + dy) * n + x + dx];
      float weight = exp(-(dx * dx + dy * dy) / 8.0f - 10 * pow(value - centre, 2.0f));
      sum += weight * value;
      total += weight;
    }
  out[y * n + x] = sum / total;
}
