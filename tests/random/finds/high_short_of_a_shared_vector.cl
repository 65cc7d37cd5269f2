// NVIDIA's assembler read c.s2 for c.s1, in a variant that knows the arguments.
// case: {"options": "-w", "size": [64], "group": [32], "offset": [4294967275], "stretch": 1}
// case: {"arguments": ["in_records", "in_uint", "in_ushort", "out_records", "leaders", "wide_counters", "table", "counters", "out_uchar", "in_uchar", "vectors_uchar16", "results", "out_half", "in_float", "in_double", "out_double", 60, 3]}
// case: {"digests": {"out_records": "d5745bdda72c4a27", "leaders": "028b57f6a0bc253d", "wide_counters": "003b3a86ed7a06dd", "counters": "2bb74b5f4d376a19", "out_uchar": "5a23092a531103f2", "vectors_uchar16": "c1f9c70e0651713f", "results": "b6eb3848d476b648", "out_half": "880cdd1d459a1680", "out_double": "8f1a7a435d721ff0"}}
#pragma OPENCL FP_CONTRACT OFF
typedef struct { uchar tag; uint count; float weight; short delta; ulong total; } Record;
kernel void k(global const Record* in_records, global const uint* in_uint, global const ushort* in_ushort, global Record* out_records, global uint* leaders, global ulong* wide_counters, constant uint* table, global uint* counters, global uchar* out_uchar, global const uchar* in_uchar, global uchar16* vectors_uchar16, global uint* results, global half* out_half, global const float* in_float, global const double* in_double, global double* out_double, int limit, uint stride) {
  private uint own[19];
  uint x;
  uint item;
  uint items;
  uint lid;
  uint members;
  uint group;
  uint a;
  uint b;
  short4 c;
  ushort4 d;
  long i0;
  int i1;
  int i2;
  uint i3;
  uint i4;
  long i5;
  int i6;
  uint digest;
  int at;
  x = (((uint)get_global_id(0)) - ((uint)get_global_offset(0)));
  item = x;
  items = ((uint)get_global_size(0));
  lid = ((uint)get_local_id(0));
  members = ((uint)get_local_size(0));
  group = ((uint)get_group_id(0));
  a = in_records[(in_uint[4095] % 4096u)].count;
  b = (convert_uint_sat(in_records[126].weight) ^ ((uint)in_records[(((group + 2147483636u) % 256u) % 4096u)].tag));
  c = (convert_short4(vload4((((uint)(((ulong)(((uint)limit) + 4294967287u)) ^ (((ulong)(((uint)limit) + 4294967287u)) >> 32UL))) % 1024u), in_ushort)) + ((short4)(-32767)));
  d = vload4(291, in_ushort);
  for (i0 = ((long)(((uint)(((int)((ushort)(stride + 32755u))) / 100)) % 6u)); (i0 > 0L); i0 = (i0 - 1L)) {
    for (i1 = (2147483647 - ((int)(b % 5u))); (i1 > 0); i1 = (i1 + 1)) {
      out_records[item] = in_records[(1u % 4096u)];
    }
    for (i2 = (2147483647 >> ((int)(((uint)c.s2) % 5u))); (i2 > 0); i2 = (i2 * 2)) {
      out_records[item] = in_records[(((uint)in_records[((((((int)items) * 19349663) + (((int)((uint)((long)(((ulong)((long)((int)(items + 2147483641u)))) ^ ((ulong)(((long)((int)(items + 2147483641u))) >> 32L)))))) * 1103515245)) & 2147483647) % 4096)].delta) % 4096u)];
    }
    for (i3 = (((items + 4294967291u) % 24u) % 6u); (i3 > 0u); i3 = (i3 - 1u)) {
      if ((lid == 0u)) {
        leaders[group] = (((uint)d.s0) + ((uint)in_records[(4294967295u % 4096u)].tag));
      }
      atom_max(&wide_counters[(50 + 64)], (((table[2131] & 4u) != 0u) ? ((ulong)c.s2) : ((ulong)d.s3)));
      atomic_add(&counters[((((uint)in_records[3870].tag) % 64u) + 0u)], a);
    }
  }
  b = (b + ((uint)i0));
  out_records[item] = in_records[2136];
  out_uchar[(((items * 0u) + ((items - 1u) - item)) + 3u)] = convert_uchar_sat((((((128u + (((uint)in_uchar[((clamp((((int)item) + -17), 0, ((int)(items - 1u))) * 1) + 0)]) * 29u)) + (((uint)in_uchar[((clamp((((int)item) + -16), 0, ((int)(items - 1u))) * 1) + 0)]) * 2u)) + (((uint)in_uchar[((clamp((((int)item) + 16), 0, ((int)(items - 1u))) * 1) + 0)]) * 29u)) + (((uint)in_uchar[((clamp((((int)item) + 17), 0, ((int)(items - 1u))) * 1) + 0)]) * 1u)) >> 2u));
  for (i4 = (((uint)(((((((int)((ushort)(items + 32755u))) % 129) * 1103515245) + (((int)items) * 3)) & 2147483647) % 6)) * 3u); (i4 > 0u); i4 = (i4 >> 1u)) {
    if ((lid == 0u)) {
      leaders[group] = ((uint)in_records[((((((int)((uint)(((ulong)(items + 4294967293u)) ^ (((ulong)(items + 4294967293u)) >> 32UL)))) * 1073741824) + ((((int)((short)(((uint)limit) + 32761u))) / 129) * 19349663)) & 2147483647) % 4096)].delta);
    }
    if (((item % 4u) == 0u)) {
      vectors_uchar16[(item / 4u)].s1320 = (convert_uchar4(c.s0202) - vectors_uchar16[(item / 4u)].s1320);
    } else {
      if (((item % 4u) == 1u)) {
        vectors_uchar16[(item / 4u)].s5764 = vload4(((((((int)stride) * 65537) + (limit * 1103515245)) & 2147483647) % 1024), in_uchar);
      } else {
        if (((item % 4u) == 2u)) {
          vectors_uchar16[(item / 4u)].sb8a9 = (((uchar4)(255)) - vectors_uchar16[(item / 4u)].sb8a9);
        } else {
          vectors_uchar16[(item / 4u)].sfdce = (((((((item + 4051u) % 4080u) + in_records[((((((int)((uint)(((ulong)(items + 4294967277u)) ^ (((ulong)(items + 4294967277u)) >> 32UL)))) * 1103515245) + (((int)items) * 1073741824)) & 2147483647) % 4096)].count) & 2u) != 0u) ? convert_uchar4(c.s1011) : ((uchar4)(((uchar)(3)), ((uchar)get_global_id(0)), convert_uchar_sat(in_records[2740].weight), ((uchar)(((long)(((ulong)i4) + 18446744073709551580UL)) / 100L))))) + vectors_uchar16[(item / 4u)].sfdce);
        }
      }
    }
    if ((lid == 0u)) {
      leaders[group] = (((((uint)c.s2) ^ 2u) | (convert_uint_sat(in_records[(((uint)((long)(((ulong)((long)((int)(items + 2147483631u)))) ^ ((ulong)(((long)((int)(items + 2147483631u))) >> 32L))))) % 4096u)].weight) * ((uint)in_records[1696].delta))) + leaders[group]);
    }
  }
  if ((((short)(((uint)((short)(7))) ^ ((uint)((short)(((int)(members + 84u)) % 100))))) < ((short)((group < 1u) ? ((short)in_records[1253].total) : ((short)((items + 4294967284u) / 1000u)))))) {
    results[item] = (((uint)c.s3) % ((own[(((uint)get_global_id(1)) % 19u)] << 2u) | 2u));
    return;
  }
  out_records[item] = in_records[(((x + 110u) % 129u) % 4096u)];
  vstore_half2_rtz((vload2(659, in_float) - vload_half2(item, out_half + 3)), item, out_half + 3);
  if (((item % 4u) == 0u)) {
    vectors_uchar16[(item / 4u)].s1302 = (convert_uchar4(convert_uint4(d.s0121)) ^ vectors_uchar16[(item / 4u)].s1302);
  } else {
    if (((item % 4u) == 1u)) {
      vectors_uchar16[(item / 4u)].s6475 = (convert_uchar4(c.s0013) ^ vectors_uchar16[(item / 4u)].s6475);
    } else {
      if (((item % 4u) == 2u)) {
        vectors_uchar16[(item / 4u)].sba89 = (((uchar4)(in_records[((((((int)items) * 65537) + ((((int)((ushort)(((uint)limit) + 32744u))) % 4080) * 19349663)) & 2147483647) % 4096)].tag, ((uchar)((uint)(((ulong)(x + 4294967294u)) ^ (((ulong)(x + 4294967294u)) >> 32UL)))), ((uchar)(((int)(lid + 981u)) / 1000)), ((uchar)d.s0))) - vectors_uchar16[(item / 4u)].sba89);
      } else {
        vectors_uchar16[(item / 4u)].sfedc = ((uchar4)(((uchar)((uint)(((ulong)(((uint)get_local_id(0)) + 4294967281u)) ^ (((ulong)(((uint)get_local_id(0)) + 4294967281u)) >> 32UL))))));
      }
    }
  }
  atomic_max(&counters[(8 + 64)], ((uint)(((long)(((int)((uint)get_local_id(0))) + 2147483613)) >> 17L)));
  if (((item % 4u) == 0u)) {
    vectors_uchar16[(item / 4u)].s1302 = (convert_uchar4(d.s3202) ^ vectors_uchar16[(item / 4u)].s1302);
  } else {
    if (((item % 4u) == 1u)) {
      vectors_uchar16[(item / 4u)].s5746 = (convert_uchar4(((constant uint4*)table)[412]) & (((uchar4)(((uchar)((uint)(((ulong)(group + 4294967289u)) ^ (((ulong)(group + 4294967289u)) >> 32UL)))), in_records[1813].tag, ((uchar)(255)), ((uchar)own[(7u % 19u)]))) * ((uchar4)(in_records[(((item + 2147483609u) / 129u) % 4096u)].tag, ((uchar)(31)), ((uchar)d.s2), ((uchar)(255))))));
    } else {
      if (((item % 4u) == 2u)) {
        vectors_uchar16[(item / 4u)].s8ab9 = ((((global const uchar4*)in_uchar)[((((((int)in_records[((((((int)in_records[2339].delta) * 73856093) + (((int)stride) * 65537)) & 2147483647) % 4096)].tag) * 19349663) + (convert_int_sat(in_records[(((((uint)limit) + 2147483634u) / 1000u) % 4096u)].weight) * 19349663)) & 2147483647) % 1024)] - convert_uchar4_sat(((global const double4*)in_double)[219])) - vectors_uchar16[(item / 4u)].s8ab9);
      } else {
        vectors_uchar16[(item / 4u)].sdecf = ((convert_uchar4(vload4(167, in_ushort)) - ((uchar4)(3))) ^ vectors_uchar16[(item / 4u)].sdecf);
      }
    }
  }
  atomic_add(&counters[((((uint)(((long)(((ulong)stride) + 18446744073709551585UL)) % 1000L)) % 64u) + 0u)], convert_uint_sat(out_double[(((items * 1u) + ((items - 1u) - item)) + 3u)]));
  out_uchar[(((items * 0u) + ((items - 1u) - item)) + 3u)] = convert_uchar_sat(rint(((((0.0f + (((float)in_uchar[((clamp((((int)item) + -2), 0, ((int)(items - 1u))) * 1) + 0)]) * -1.0f)) + (((float)in_uchar[((clamp((((int)item) + 0), 0, ((int)(items - 1u))) * 1) + 0)]) * 2.0f)) + (((float)in_uchar[((clamp((((int)item) + 2), 0, ((int)(items - 1u))) * 1) + 0)]) * 77.0f)) * 0.00390625f)));
  if (((group % 3u) == 0u)) {
    results[item] = ((uint)c.s3);
    return;
  }
  switch (((int)(item % 4u))) {
    case 0: {
      vectors_uchar16[(item / 4u)].s0 = ((uchar)(((uint)((uchar)((7u <= ((uint)d.s3)) ? convert_uchar_sat(in_records[134].weight) : ((uchar)d[(((uint)((long)(((ulong)((long)((int)(item + 2147483632u)))) ^ ((ulong)(((long)((int)(item + 2147483632u))) >> 32L))))) % 4u)])))) + ((uint)vectors_uchar16[(item / 4u)].s0)));
      break;
    }
    case 1: {
      vectors_uchar16[(item / 4u)].s4 = ((uchar)((c.s2 == c.s2) ? convert_uchar_sat(in_records[(4095u - (((stride * 4u) * 8u) ^ 1u))].weight) : ((uchar)((lid + 77u) / 100u))));
      break;
    }
    case 2: {
      vectors_uchar16[(item / 4u)].s8 = ((uchar)(((uint)((uchar)((uint)((long)(((ulong)((long)((int)(group + 2147483647u)))) ^ ((ulong)(((long)((int)(group + 2147483647u))) >> 32L))))))) - ((uint)vectors_uchar16[(item / 4u)].s8)));
      break;
    }
    case 3: {
      vectors_uchar16[(item / 4u)].sc = ((uchar)(((uint)((uchar)((((uchar)(((uint)((uchar)in_records[((((((int)((uint)(((ulong)(items + 4294967285u)) ^ (((ulong)(items + 4294967285u)) >> 32UL)))) * 1103515245) + (((int)stride) * 3)) & 2147483647) % 4096)].total)) & ((uint)((uchar)(3))))) != ((uchar)(0))) ? ((uchar)(((int)((uchar)c[(((uint)((long)(((ulong)((long)((int)(item + 2147483632u)))) ^ ((ulong)(((long)((int)(item + 2147483632u))) >> 32L))))) % 4u)])) % ((int)((uchar)(((uint)((uchar)in_records[((((((int)((uint)(((ulong)(items + 4294967285u)) ^ (((ulong)(items + 4294967285u)) >> 32UL)))) * 1103515245) + (((int)stride) * 3)) & 2147483647) % 4096)].total)) & ((uint)((uchar)(3)))))))) : ((uchar)c[(((uint)((long)(((ulong)((long)((int)(item + 2147483632u)))) ^ ((ulong)(((long)((int)(item + 2147483632u))) >> 32L))))) % 4u)])))) - ((uint)vectors_uchar16[(item / 4u)].sc)));
      break;
    }
  }
  for (i5 = ((long)((((convert_int_sat(in_records[3958].weight) * 19349663) + (((int)item) * 65537)) & 2147483647) % 6)); (i5 > 0L); i5 = (i5 - 1L)) {
    for (i6 = (2147483647 >> ((int)(((uint)d[(((uint)(((long)(((ulong)items) + 18446744073709551602UL)) % 24L)) % 4u)]) % 5u))); (i6 > 0); i6 = (i6 * 2)) {
      out_records[item] = in_records[913];
    }
    out_records[item] = in_records[(convert_uint_sat(out_double[(((items * 1u) + ((items - 1u) - item)) + 3u)]) % 4096u)];
  }
  digest = ((digest * 31u) + a);
  digest = ((digest * 31u) + b);
  digest = ((digest * 31u) + ((uint)c.s0));
  digest = ((digest * 31u) + ((uint)c.s1));
  digest = ((digest * 31u) + ((uint)c.s2));
  digest = ((digest * 31u) + ((uint)c.s3));
  digest = ((digest * 31u) + ((uint)d.s0));
  digest = ((digest * 31u) + ((uint)d.s1));
  digest = ((digest * 31u) + ((uint)d.s2));
  digest = ((digest * 31u) + ((uint)d.s3));
  for (at = 0; (at < 19); at = (at + 1)) {
    digest = ((digest * 31u) + own[at]);
  }
  results[item] = digest;
}
