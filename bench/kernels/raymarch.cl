// Marches rays through a lattice of rippled spheres.
float scene(float3 p) {
  float3 cell = p - 2.0f * floor(0.5f * p) - 1.0f;
  return min(length(cell) - 0.45f - 0.05f * sin(5.0f * p.x) * cos(4.0f * p.z), p.y + 1.5f);
}
kernel void run(global float* shade, int size) {
  int x = get_global_id(0), y = get_global_id(1);
  float3 ray = normalize((float3)(2.0f * x / size - 1.0f, 2.0f * y / size - 1.0f, 1.5f));
  float t = 0;
  for (int step = 0; step < 64; step++) {
    float d = scene((float3)(0.1f, 0.2f, 0.0f) + t * ray);
    if (d < 0.002f || t > 12.0f) break;
    t += 0.8f * d;
  }
  shade[y * size + x] = exp(-0.3f * t);
}
