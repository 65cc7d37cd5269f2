// A loop whose length differs from pixel to pixel.
kernel void run(global ushort* picture, uint size, uint iterations) {
  uint x = get_global_id(0), y = get_global_id(1), i;
  float2 c = (float2)(-2.5f + 3.5f * x / size, -1.75f + 3.5f * y / size), z = 0;
  for (i = 0; i < iterations; i++) {
    if (z.x * z.x + z.y * z.y > 4) break;
    z = (float2)(z.x * z.x - z.y * z.y + c.x, 2 * z.x * z.y + c.y);
  }
  picture[x + size * y] = i;
}
