// seed 177 on gpu-tuned2: wrong result, where a warp stayed apart after a loop.
// case: {"options": "-w -cl-std=CL3.0", "size": [170], "group": [33], "offset": [0], "stretch": 1}
// case: {"arguments": ["in_half", "out_records", "in_records", "counters", "table", "results", 2]}
// case: {"digests": {"out_records": "9df38373d92ea20c", "counters": "f227c626cfc73a91", "results": "8ec0b12785ac3a53"}}
#pragma OPENCL FP_CONTRACT OFF
typedef struct { uchar tag; uint count; float weight; short delta; ulong total; } Record;
void add_by_exchange(volatile global uint* cell, uint amount) {
  uint seen = 0, expected;
  do {
    expected = seen;
    seen = atomic_cmpxchg(cell, expected, expected + amount);
  } while (seen != expected);
}
__attribute__((intel_reqd_sub_group_size(4)))
kernel void k(global const half* in_half, global Record* out_records, global const Record* in_records, global uint* counters, constant uint* table, global uint* results, int stride) {
  uint own[19] = {0};
  long x = 0;
  long item = 0;
  long items = 0;
  long lid = 0;
  long members = 0;
  long group = 0;
  uint a = 0;
  uint b = 0;
  char c = 0;
  char d = 0;
  uint e = 0;
  uint i0 = 0;
  uint digest = 0;
  int at = 0;
  x = ((long)(get_global_id(0) - get_global_offset(0)));
  item = x;
  items = ((long)get_global_size(0));
  lid = ((long)get_local_id(0));
  members = ((long)get_local_size(0));
  group = ((long)get_group_id(0));
  a = (4294967295u + convert_uint_sat(vload_half((((long)get_local_id(0)) + 1L), in_half)));
  b = (convert_uint_sat(vload_half(0, in_half + (items * 1L))) + ((uint)members));
  c = ((char)((items <= group) ? ((char)(-7)) : ((char)stride)));
  d = bitselect(convert_char_sat(vload_half((4095 - ((stride + 4) + 8)), in_half)), convert_char_sat(vload_half((stride * 8), in_half)), convert_char_sat(vload_half(3641, in_half)));
  e = ((uint)group);
  for (i0 = 0u; (i0 < (((uint)((members + 2L) % 6L)) + 3u)); i0 = (i0 + 2u)) {
    out_records[item] = in_records[lid];
    if ((((uint)((private uchar*)own)[((stride + 8) * 2)]) <= 3u)) {
      a = sub_group_non_uniform_reduce_min(rotate(b, convert_uint_sat(vload_half((item % (x + 1L)), in_half))));
    }
  }
  e = sub_group_scan_inclusive_max((b ^ ((uint)group)));
  add_by_exchange(&counters[((stride + 1) + 0)], (((lid % 2L) == 0L) ? table[(group + 1L)] : a));
  if ((convert_long_sat(vload_half((4095L - ((items + 2L) * ((long)stride))), in_half)) >= ((long)e))) {
    a = sub_group_non_uniform_reduce_add(((uint)get_global_id(0)));
  }
  digest = ((digest * 31u) + a);
  digest = ((digest * 31u) + b);
  digest = ((digest * 31u) + ((uint)c));
  digest = ((digest * 31u) + ((uint)d));
  digest = ((digest * 31u) + e);
  for (at = 0; (at < 19); at = (at + 1)) {
    digest = ((digest * 31u) + own[at]);
  }
  results[item] = digest;
}
