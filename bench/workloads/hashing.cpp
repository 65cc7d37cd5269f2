// Hashes and checksums.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "bench.hpp"

namespace weft {
namespace {

void hash_rounds(Bench& bench) {
  const int n = (1 << 19) * bench.scale;
  const auto out = bench.zeros<cl_uint>(n);
  bench.measure("hash_rounds", {{n}}, out);
  bench.check(out, [](cl_uint id) {
    cl_uint w[80], a = 1, b = 2, c = 3, d = 4, e = 5;
    for (int t = 0; t < 80; ++t) {
      w[t] =
          t < 16 ? id * (2 * t + 1) + t : std::rotl(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1);
      const cl_uint mixed = t < 40 ? (b & c) | (~b & d) : b ^ c ^ d;
      const cl_uint next = std::rotl(a, 5) + mixed + e + w[t] + 0x5a827999;
      e = d, d = c, c = std::rotl(b, 30), b = a, a = next;
    }
    return a ^ b ^ c ^ d ^ e;
  });
}

/// SHA-256's constants: the first 32 bits of the fractions of roots of the first primes.
std::vector<cl_uint> prime_root_fractions(std::size_t count, int degree) {
  std::vector<int> primes;
  std::vector<cl_uint> fractions;
  for (int n = 2; primes.size() < count; ++n) {
    if (std::ranges::any_of(primes, [&](int prime) { return n % prime == 0; })) continue;
    primes.push_back(n);
    fractions.push_back(std::fmod(std::pow(n, 1.0 / degree), 1) * 0x1p32);
  }
  return fractions;
}

std::vector<cl_uint> sha256_rounds(const cl_uint* block, const std::vector<cl_uint>& keys,
                                   std::vector<cl_uint> state) {
  using std::rotr;
  std::vector<cl_uint> w(block, block + 16);
  for (int t = 16; t < 64; ++t) {
    const cl_uint far = rotr(w[t - 15], 7) ^ rotr(w[t - 15], 18) ^ w[t - 15] >> 3;
    const cl_uint near = rotr(w[t - 2], 17) ^ rotr(w[t - 2], 19) ^ w[t - 2] >> 10;
    w.push_back(w[t - 16] + far + w[t - 7] + near);
  }
  for (int t = 0; t < 64; ++t) {
    const cl_uint a = state[0], e = state[4];
    const cl_uint choice = (e & state[5]) ^ (~e & state[6]);
    const cl_uint majority = (a & state[1]) ^ (a & state[2]) ^ (state[1] & state[2]);
    const cl_uint sum =
        state[7] + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + choice + keys[t] + w[t];
    std::shift_right(state.begin(), state.end(), 1);
    state[4] += sum;
    state[0] = sum + (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + majority;
  }
  return state;
}

void sha256(Bench& bench) {
  const int n = (1 << 17) * bench.scale;
  const auto blocks = noise<cl_uint>(16 * n, 0, 0x1p32);
  const auto keys = prime_root_fractions(64, 3), initial = prime_root_fractions(8, 2);
  const auto out = bench.zeros<cl_uint>(8 * n);
  bench.measure("sha256", {{n}, {64}}, bench.upload(blocks), bench.upload(keys),
                bench.upload(initial), out);
  bench.check(out, [&](int i) {
    return initial[i % 8] + sha256_rounds(&blocks[i / 8 * 16], keys, initial)[i % 8];
  });
}

cl_uint crc_of_byte(cl_uint crc) {
  for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
}

void crc32(Bench& bench) {
  const int n = (1 << 14) * bench.scale, length = 256;
  const auto data = noise<cl_uchar>(n * length, 0, 256);
  std::vector<cl_uint> table(256);
  for (int byte = 0; byte < 256; ++byte) table[byte] = crc_of_byte(byte);
  const auto out = bench.zeros<cl_uint>(n);
  bench.measure("crc32", {{n}, {64}}, bench.upload(data), bench.upload(table), out, length);
  bench.check(out, [&](int record) {
    cl_uint crc = ~0u;
    for (int i = 0; i < length; ++i) crc = crc_of_byte(crc ^ data[record * length + i]);
    return ~crc;
  });
}

void nonce_search(Bench& bench) {
  const int n = (1 << 20) * bench.scale;
  const cl_ulong seed = 0x243f6a8885a308d3, target = 1ul << 52;
  const auto out = bench.zeros<cl_uint>(16);
  cl_kernel kernel = bench.build("nonce_search");
  bench.bind(kernel, out, seed, target);
  cl_uint launches = 0;
  bench.time([&] {
    bench.launch(kernel, {{n}, {256}});
    ++launches;
  });
  std::array<cl_uint, 16> found{};
  for (int nonce = 0; nonce < n; ++nonce) {
    cl_ulong state = seed + nonce;
    for (int round = 0; round < 24; ++round) {
      state = (state ^ state >> 31) * 0x9e3779b97f4a7c15;
      state += std::rotl(state, 23) ^ seed;
    }
    if (state < target) found[state % 16] += launches;
  }
  bench.check(out, [&](int i) { return found[i]; });
}

const Family family{
    {"hash_rounds", hash_rounds},
    {"sha256", sha256},
    {"crc32", crc32},
    {"nonce_search", nonce_search},
};

}  // namespace
}  // namespace weft
