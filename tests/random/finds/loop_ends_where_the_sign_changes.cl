// A long counts up to 2^63, which NVIDIA's assembler ran past once it had unrolled the loop.
// case: {"options": "-w -cl-std=CL3.0", "size": [30, 3], "group": [15, 1], "offset": [4294967275, 2147483627], "stretch": 1}
// case: {"arguments": ["in_uint", "in_records", "out_ushort", "in_ushort", "out_records", "tallies", "results", 72, 0]}
// case: {"digests": {"out_ushort": "6fb04aaf40bd642b", "out_records": "15ed882cc0cc71b4", "tallies": "4fe7b59af6de3b66", "results": "4994127af034af1c"}}
#pragma OPENCL FP_CONTRACT OFF
typedef struct { uchar tag; uint count; float weight; short delta; ulong total; } Record;
__attribute__((intel_reqd_sub_group_size(4)))
kernel void k(global const uint* in_uint, global const Record* in_records, global ushort* out_ushort, global const ushort* in_ushort, global Record* out_records, global uint* tallies, global uint* results, uint limit, uint stride) {
  private ulong own[2];
  int x;
  int y;
  int item;
  int items;
  int lid;
  int members;
  int group;
  uint a;
  int i0;
  long i1;
  uint i2;
  int i3;
  int at;
  uint digest;
  uint b;
  int c;
  x = ((int)(((uint)get_global_id(0)) - ((uint)get_global_offset(0))));
  y = ((((int)get_group_id(1)) * ((int)get_local_size(1))) + ((int)get_local_id(1)));
  item = ((y * ((int)get_global_size(0))) + x);
  items = (((int)get_global_size(0)) * ((int)get_global_size(1)));
  lid = ((((int)get_local_id(1)) * ((int)get_local_size(0))) + ((int)get_local_id(0)));
  members = (((int)get_local_size(0)) * ((int)get_local_size(1)));
  group = ((((int)get_group_id(1)) * ((int)get_num_groups(0))) + ((int)get_group_id(0)));
  a = (in_uint[min(((int)((ushort)(((members + 4) * 17) + 65528))), 4095)] * convert_uint_sat(in_records[(((uint)(((int)(limit + 4069u)) / 4080)) % 4096u)].weight));
  for (i0 = ((int)((stride * 2u) % 6u)); (i0 > 0); i0 = (i0 - 1)) {
    out_ushort[((2048 * 0) + (item ^ 5))] = in_ushort[((4093 - (((x >> 2) >> 4) + 16)) + 0)];
    out_ushort[((2048 * 1) + (item ^ 5))] = in_ushort[((4093 - (((x >> 2) >> 4) + 16)) + 1)];
    a = sub_group_shuffle((((uint)(((ulong)(((uint)((int)get_local_id(0))) + 4294967292u)) ^ (((ulong)(((uint)((int)get_local_id(0))) + 4294967292u)) >> 32UL))) + in_uint[(4095 - (items * group))]), (((uint)min((x + 4), 31)) % get_sub_group_size()));
  }
  for (i1 = (9223372036854775807L - ((long)((((group / 2) * 2) + 1) % 5))); (i1 > 0L); i1 = (i1 + 1L)) {
    for (i2 = 0u; (i2 < ((stride + 2u) + 1u)); i2 = (i2 + 1u)) {
      for (i3 = 0; ((i3 < (((((((int)in_uint[(in_uint[(((items + 3) % ((int)(stride + 1u))) + 4092)] % 4096u)]) * 65537) + (members * 1103515245)) & 2147483647) % 6) + 0)) && (get_sub_group_id() > ((uint)group))); i3 = (i3 + 1)) {
        {
          private uint fresh4[2];
          if ((x != ((int)stride))) {
            fresh4[min((item * 5), 1)] = fresh4[(((uint)(((ulong)(limit + 4294967277u)) ^ (((ulong)(limit + 4294967277u)) >> 32UL))) % 2u)];
          }
          for (at = 0; (at < 2); at = (at + 1)) {
            a = ((a * 31u) + fresh4[at]);
          }
        }
        a = in_uint[(4095 - i3)];
      }
    }
  }
  out_records[item] = in_records[((item + 3) * 1)];
  if (((get_sub_group_local_id() < 11u) || (atomic_inc(&tallies[(63 - (group + 4))]) != 4000000000u))) {
    if ((item < group)) {
      a = sub_group_ballot((((int)get_local_id(0)) < 8)).x;
    }
  }
  digest = ((digest * 31u) + a);
  digest = ((digest * 31u) + b);
  digest = ((digest * 31u) + ((uint)c));
  for (at = 0; (at < 2); at = (at + 1)) {
    digest = ((digest * 31u) + ((uint)(own[at] ^ (own[at] >> 32UL))));
  }
  results[item] = digest;
}
