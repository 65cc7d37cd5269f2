// The median of each channel over three by three pixels. The input has a border of one pixel.
uchar4 middle(uchar4 a, uchar4 b, uchar4 c) { return max(min(a, b), min(max(a, b), c)); }

kernel void run(global const uchar4* in, global uchar4* out) {
  int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
  uchar4 low = 0, high = 255, middles[3];
  for (int row = 0; row < 3; row++) {
    global const uchar4* p = in + (y + row) * (n + 2) + x;
    low = max(low, min(min(p[0], p[1]), p[2]));
    high = min(high, max(max(p[0], p[1]), p[2]));
    middles[row] = middle(p[0], p[1], p[2]);
  }
  out[y * n + x] = middle(low, middle(middles[0], middles[1], middles[2]), high);
}
