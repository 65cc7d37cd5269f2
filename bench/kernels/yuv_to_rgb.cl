// Video, with one pair of colour samples for every four pixels, to packed three-byte pixels.
kernel void run(global const uchar* luma, global const uchar* chroma, global uchar* rgb, int n) {
  int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  int pair = y / 2 * n + x / 2 * 2;
  int level = 298 * (luma[i] - 16) + 128, u = chroma[pair] - 128, v = chroma[pair + 1] - 128;
  rgb[3 * i] = clamp((level + 409 * v) >> 8, 0, 255);
  rgb[3 * i + 1] = clamp((level - 100 * u - 208 * v) >> 8, 0, 255);
  rgb[3 * i + 2] = clamp((level + 516 * u) >> 8, 0, 255);
}
