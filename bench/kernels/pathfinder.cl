// The cheapest path down a grid, by dynamic programming over overlapping strips of columns.
kernel void run(global const int* cost, global int* total, int columns, int rows) {
  local int previous[256];
  int i = get_local_id(0), size = get_local_size(0), halo = rows - 1;
  int column = get_group_id(0) * (size - 2 * halo) - halo + i;
  bool valid = column >= 0 && column < columns;
  int left = column > 0 ? i - 1 : i, right = column < columns - 1 ? i + 1 : i;
  int best = valid ? cost[column] : 0;
  for (int row = 1; row < rows; row++) {
    previous[i] = best;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (valid && i >= row && i < size - row)
      best = min(min(previous[left], previous[i]), previous[right]) + cost[row * columns + column];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (valid && i >= halo && i < size - halo) total[column] = best;
}
