// Eighty rounds in the manner of SHA-1, over a private array.
kernel void run(global uint* digest) {
  uint w[80], a = 1, b = 2, c = 3, d = 4, e = 5;
  for (int t = 0; t < 16; t++) w[t] = (uint)get_global_id(0) * (2 * t + 1) + t;
  for (int t = 16; t < 80; t++) w[t] = rotate(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1u);
  for (int t = 0; t < 80; t++) {
    uint next = rotate(a, 5u) + (t < 40 ? bitselect(d, c, b) : b ^ c ^ d) + e + w[t] + 0x5a827999u;
    e = d; d = c; c = rotate(b, 30u); b = a; a = next;
  }
  digest[get_global_id(0)] = a ^ b ^ c ^ d ^ e;
}
