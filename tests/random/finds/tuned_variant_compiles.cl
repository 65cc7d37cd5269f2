// seed 5 on avx2-tuned1: clEnqueueNDRangeKernel returned -5
// case: {"options": "-w -cl-std=CL3.0", "size": [21, 8], "group": [7, 1], "offset": [16, 4294967275]}
// case: {"arguments": ["out_uint", "in_records", "results", 115, 1]}
// case: {"digests": {"out_uint": "91e2ca254a1ee08b", "results": "8649ee648607d1f6"}}
#pragma OPENCL FP_CONTRACT OFF
typedef struct { uchar tag; uint count; float weight; short delta; ulong total; } Record;
__attribute__((intel_reqd_sub_group_size(16)))
kernel void k(global uint* out_uint, global const Record* in_records, global uint* results, int limit, uint stride) {
  float own[19] = {0};
  uint x = 0;
  uint y = 0;
  uint item = 0;
  uint items = 0;
  uint lid = 0;
  uint members = 0;
  uint group = 0;
  uint a = 0;
  uint b = 0;
  uint4 c = 0;
  uint i0 = 0;
  uint digest = 0;
  int at = 0;
  x = ((((uint)get_group_id(0)) * ((uint)get_local_size(0))) + ((uint)get_local_id(0)));
  y = (((uint)get_global_id(1)) - ((uint)get_global_offset(1)));
  item = ((y * ((uint)get_global_size(0))) + x);
  items = (((uint)get_global_size(0)) * ((uint)get_global_size(1)));
  lid = ((((uint)get_local_id(1)) * ((uint)get_local_size(0))) + ((uint)get_local_id(0)));
  members = (((uint)get_local_size(0)) * ((uint)get_local_size(1)));
  group = ((((uint)get_group_id(1)) * ((uint)get_num_groups(0))) + ((uint)get_group_id(0)));
  a = rotate(get_sub_group_id(), item);
  b = ((uint)limit);
  c = add_sat(((uint4)(items)), ((uint4)(1u)));
  out_uint[((item * 4u) + ((uint)0))] = (((uint)in_records[(((uint)((ushort)(stride + 65531u))) & 4095u)].delta) + out_uint[((item * 4u) + ((uint)0))]);
  own[(18u - stride)] = fmin(((float)in_records[45].delta), ((float)b));
  for (i0 = 0u; ((i0 < ((((uint)in_records[(((uint)in_records[(4095u - items)].delta) % 4096u)].total) % 6u) + 0u)) && ((popcount(4294967295u) & 1u) == 0u)); i0 = (i0 + 1u)) {
    b = (b >> 23u);
    own[(out_uint[((item * 4u) + ((uint)3))] % 19u)] = rint(-3.125f);
    if ((stride != 0u)) {
      a = sub_group_non_uniform_scan_exclusive_max(a);
    }
  }
  digest = ((digest * 31u) + a);
  digest = ((digest * 31u) + b);
  digest = ((digest * 31u) + c.s0);
  digest = ((digest * 31u) + c.s1);
  digest = ((digest * 31u) + c.s2);
  digest = ((digest * 31u) + c.s3);
  for (at = 0; (at < 19); at = (at + 1)) {
    digest = ((digest * 31u) + ((uint)convert_int_sat((own[at] * 4096.0f))));
  }
  results[item] = digest;
}
