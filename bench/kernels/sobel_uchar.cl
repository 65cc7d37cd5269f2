// Edge detection on bytes.
#define AT(dx, dy) in[(y + dy) * n + x + dx]
kernel void run(global const uchar* in, global uchar* out, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  int across = AT(1, -1) + 2 * AT(1, 0) + AT(1, 1) - AT(-1, -1) - 2 * AT(-1, 0) - AT(-1, 1);
  int down = AT(-1, 1) + 2 * AT(0, 1) + AT(1, 1) - AT(-1, -1) - 2 * AT(0, -1) - AT(1, -1);
  out[y * n + x] = convert_uchar_sat(abs(across) + abs(down));
}
