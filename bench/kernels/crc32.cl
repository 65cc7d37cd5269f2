// The checksum of one record for each work-item, a byte at a time through a table.
kernel void run(global const uchar* data, constant uint* table, global uint* sums, uint length) {
  global const uchar* record = data + get_global_id(0) * length;
  uint crc = ~0u;
  for (uint i = 0; i < length; i++) crc = table[(crc ^ record[i]) & 255] ^ crc >> 8;
  sums[get_global_id(0)] = ~crc;
}
