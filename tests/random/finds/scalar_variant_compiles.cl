// seed 31 on avx512-scalar: clEnqueueNDRangeKernel returned -5
// case: {"options": "-w -cl-std=CL3.0", "size": [6, 2], "group": [2, 1], "offset": [0, 0]}
// case: {"arguments": ["in_float", "exchange", "table", "in_ushort", "out_records", "in_records", "in_uint", "results", 1]}
// case: {"digests": {"exchange": "5351edb9a0c8b342", "out_records": "6f511ff66b986479", "results": "f931d05853662da2"}}
#pragma OPENCL FP_CONTRACT OFF
typedef struct { uchar tag; uint count; float weight; short delta; ulong total; } Record;
kernel void k(global const float* in_float, global uint* exchange, constant uint* table, global const ushort* in_ushort, global Record* out_records, global const Record* in_records, global const uint* in_uint, global uint* results, uint stride) {
  local float float_tile[1024];
  uint own[5] = {0};
  ulong x = 0;
  ulong y = 0;
  ulong item = 0;
  ulong items = 0;
  ulong lid = 0;
  ulong members = 0;
  ulong group = 0;
  uint a = 0;
  uint b = 0;
  short c = 0;
  ulong span0 = 0;
  uint digest = 0;
  int at = 0;
  x = get_global_id(0);
  y = ((get_group_id(1) * get_local_size(1)) + get_local_id(1));
  item = ((y * get_global_size(0)) + x);
  items = (get_global_size(0) * get_global_size(1));
  lid = ((get_local_id(1) * get_local_size(0)) + get_local_id(0));
  members = (get_local_size(0) * get_local_size(1));
  group = ((get_group_id(1) * get_num_groups(0)) + get_group_id(0));
  a = ((uint)((short)(2)));
  b = bitselect(2u, 7u, 1u);
  c = ((short)(31));
  float_tile[lid] = in_float[(3u % 4096u)];
  exchange[((group * 2UL) + lid)] = 805281268u;
  b = table[1856];
  float_tile[lid] = (((float)((short)in_ushort[2879])) - float_tile[lid]);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  b = (b + exchange[((group * 2UL) + (((group + items) & 1UL) % members))]);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  exchange[((group * 2UL) + lid)] = (clz(b) ^ exchange[((group * 2UL) + lid)]);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  a = (a + exchange[((group * 2UL) + ((ulong)clamp((((int)lid) + 3), 0, ((int)(members - 1UL)))))]);
  out_records[item] = in_records[(y ^ get_local_id(1))];
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (span0 = 1UL; (span0 < members); span0 = (span0 * 2UL)) {
    if ((((lid % (span0 * 2UL)) == 0UL) && ((lid + span0) < members))) {
      float_tile[lid] = (float_tile[lid] + float_tile[(lid + span0)]);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  exchange[((group * 2UL) + lid)] = (add_sat(in_uint[2301], in_uint[((stride * 2u) | 1u)]) + exchange[((group * 2UL) + lid)]);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  a = (a + ((uint)convert_int_sat((float_tile[(min((y * 2UL), 1UL) % members)] * 4096.0f))));
  c = ((short)(((int)c) % ((int)((short)(2)))));
  b = (((uint)((short)b)) ^ b);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (((members < ((ulong)stride)) && ((rotate(b, b) & 31u) != 0u))) {
    c = ((short)b);
    if (((in_uint[1883] >= 2u) && ((((uint)((short)b)) & 3u) == 0u))) {
      results[item] = b;
      return;
    }
  } else {
    c = ((short)sub_sat(2u, in_uint[(7u % 4096u)]));
    c = ((short)(((uint)c) ^ ((uint)c)));
  }
  if (((((uint)((short)b)) & 256u) != 0u)) {
    results[item] = b;
    return;
  }
  c = ((short)(((uint)((short)(-1))) + ((uint)c)));
  if ((((b & 1u) == 0u) || (group < 0UL))) {
    results[item] = 2u;
    return;
  }
  digest = ((digest * 31u) + a);
  digest = ((digest * 31u) + b);
  digest = ((digest * 31u) + ((uint)c));
  for (at = 0; (at < 5); at = (at + 1)) {
    digest = ((digest * 31u) + own[at]);
  }
  digest = ((digest * 31u) + ((uint)convert_int_sat((float_tile[lid] * 4096.0f))));
  results[item] = digest;
}
