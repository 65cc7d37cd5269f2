// seed 11012991 on avx512-scalar: wrong result
// out_records[1] is (44, 314225786, 7.794, 19357, 15864848882865740428), not (181, 3008190385, -10.385, -28497, 13036323814799571565)
// 1 wrong in out_records: [1]
// case: {"options": "-w -cl-std=CL3.0", "size": [1], "group": [1], "offset": [0], "stretch": 1}
// case: {"arguments": ["in_half", "out_records", "in_records", 92]}
// case: {"digests": {"out_records": "475cd4a14c1d00be"}}
#pragma OPENCL FP_CONTRACT OFF
typedef struct { uchar tag; uint count; float weight; short delta; ulong total; } Record;
kernel void k(global const half* in_half, global Record* out_records, global const Record* in_records, uint limit) {
  long4 f = 0;
  double4 c = 0;
  f = ((long4)(convert_long_sat(c.s1)));
  c = fmax(convert_double4(f), convert_double4(vload_half4(limit, in_half)));
  c = (((double4)(1.0)) - c);
  out_records[1u] = in_records[convert_uint_sat(c.s0)];
}
