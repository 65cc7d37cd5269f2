// SHA-256's compression of one 64-byte block for each work-item.
#define RIGHT(x, n) rotate(x, 32u - n)
kernel void run(global const uint* blocks, constant uint* round_keys, constant uint* initial,
                global uint* digests) {
  size_t id = get_global_id(0);
  uint w[16], s[8];
  for (int i = 0; i < 16; i++) w[i] = blocks[16 * id + i];
  for (int i = 0; i < 8; i++) s[i] = initial[i];
  for (int t = 0; t < 64; t++) {
    if (t >= 16) {
      uint far = w[(t + 1) & 15], near = w[(t + 14) & 15];
      w[t & 15] += (RIGHT(far, 7) ^ RIGHT(far, 18) ^ far >> 3) + w[(t + 9) & 15] +
                   (RIGHT(near, 17) ^ RIGHT(near, 19) ^ near >> 10);
    }
    uint first = s[7] + (RIGHT(s[4], 6) ^ RIGHT(s[4], 11) ^ RIGHT(s[4], 25)) +
                 bitselect(s[6], s[5], s[4]) + round_keys[t] + w[t & 15];
    uint second = (RIGHT(s[0], 2) ^ RIGHT(s[0], 13) ^ RIGHT(s[0], 22)) +
                  bitselect(s[0], s[1], s[0] ^ s[2]);
    for (int i = 7; i > 0; i--) s[i] = s[i - 1];
    s[4] += first;
    s[0] = first + second;
  }
  for (int i = 0; i < 8; i++) digests[8 * id + i] = initial[i] + s[i];
}
