// Sums of absolute differences between a group's 8 by 8 block and 256 shifted ones.
kernel void run(global const uchar* frame, global const uchar* reference, global ushort* sums,
                int pitch) {
  int corner = get_group_id(1) * 8 * pitch + get_group_id(0) * 8;
  int shift = get_local_id(1) * pitch + get_local_id(0);
  int sum = 0;
  for (int y = 0; y < 8; y++)
    for (int x = 0; x < 8; x++)
      sum += abs(frame[corner + y * pitch + x] - reference[corner + shift + y * pitch + x]);
  sums[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum;
}
