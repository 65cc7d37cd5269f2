// After the inner loop, NVIDIA's assembler left a warp apart, and shared the outer loop's counter.
// case: {"options": "-w -cl-std=CL3.0", "size": [128], "group": null, "offset": [0], "stretch": 1}
// case: {"arguments": ["out_uint", "table", "in_uint", "vectors_float4", "in_float", "out_uchar", "in_uchar", "out_ushort", "in_ushort", "results", 98, 0]}
// case: {"digests": {"out_uint": "c71d64d40c0162be", "vectors_float4": "cb74c4de69a847f9", "out_uchar": "4e72bf9d40eb9001", "out_ushort": "3ea83c48162e0498", "results": "542952c83591a05c"}}
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global uint* out_uint, constant uint* table, global const uint* in_uint, global float4* vectors_float4, global const float* in_float, global uchar* out_uchar, global const uchar* in_uchar, global ushort* out_ushort, global const ushort* in_ushort, global uint* results, uint limit, uint stride) {
  uint x = 0;
  uint item = 0;
  uint items = 0;
  uint a = 0;
  uint b = 0;
  uint c = 0;
  uint d = 0;
  constant uint* cursor = table;
  int i0 = 0;
  int fuel1 = 0;
  uint i2 = 0;
  int fuel3 = 0;
  uint digest = 0;
  x = ((uint)get_global_id(0));
  item = x;
  items = ((uint)get_global_size(0));
  a = (out_uint[((2048u * 0u) + (item ^ 5u))] / ((table[1954] << 2u) | 2u));
  b = (7u - ((uint)(((ulong)(limit + 4294967278u)) ^ (((ulong)(limit + 4294967278u)) >> 32UL))));
  c = (3u % ((out_uint[((2048u * 1u) + (item ^ 5u))] << 2u) | 2u));
  d = (in_uint[(4095u - (((limit + 3u) + 17u) / 3u))] + table[(((int)((ushort)((clamp((((int)item) + 8), 0, ((int)x)) + 2) + 65534))) & 4095)]);
  cursor = table + ((long)(((items + 3u) + stride) + 1500u));
  if (((item / 32u) == 0u)) {
    vectors_float4[(item % 32u)].x = (fma(((float)a), (((float)((uint)((long)(((ulong)((long)((int)(limit + 2147483630u)))) ^ ((ulong)(((long)((int)(limit + 2147483630u))) >> 32L)))))) + ((float)item)), ((float)x)) - vectors_float4[(item % 32u)].x);
  } else {
    if (((item / 32u) == 1u)) {
      vectors_float4[(item % 32u)].y = -5.625f;
    } else {
      if (((item / 32u) == 2u)) {
        vectors_float4[(item % 32u)].z = (((float)b) + ((((4095u - (stride >> 2u)) + 4294967294u) < 4096u) ? in_float[((4095u - (stride >> 2u)) + 4294967294u)] : -4.125f));
      } else {
        vectors_float4[(item % 32u)].w = ((((float)stride) * ((float)b)) - vectors_float4[(item % 32u)].w);
      }
    }
  }
  out_uint[((2048u * 1u) + (item ^ 5u))] = (1u & 31u);
  if (((item / 32u) == 0u)) {
    vectors_float4[(item % 32u)].x = (((float)x) + vectors_float4[(item % 32u)].x);
  } else {
    if (((item / 32u) == 1u)) {
      vectors_float4[(item % 32u)].y = ((in_float[2797] * ((float)a)) - vectors_float4[(item % 32u)].y);
    } else {
      if (((item / 32u) == 2u)) {
        vectors_float4[(item % 32u)].z = ((((float)out_uint[((2048u * 1u) + (item ^ 5u))]) - (((float)c) + ((float)a))) - vectors_float4[(item % 32u)].z);
      } else {
        vectors_float4[(item % 32u)].w = (((float)c) - vectors_float4[(item % 32u)].w);
      }
    }
  }
  for (i0 = 0; (i0 < (2 + 0)); i0 = (i0 + 2)) {
    start1: {
      fuel1 = 4;
      if ((a == c)) {
        goto label1b;
      }
    }
    label1a: {
      fuel1 = (fuel1 - 1);
      if ((fuel1 < 0)) {
        goto end1;
      }
      if ((((369474337u + c) & 4u) != 0u)) {
        c = (((uint)(((int)((uint)(((ulong)(stride + 4294967284u)) ^ (((ulong)(stride + 4294967284u)) >> 32UL)))) / ((((int)a) & 3) - 1))) + c);
        break;
      }
      if (((add_sat(a, in_uint[(in_uint[(4095u - stride)] % 4096u)]) & 1u) != 0u)) {
        goto label1b;
      }
    }
    label1b: {
      fuel1 = (fuel1 - 1);
      if ((fuel1 < 0)) {
        goto end1;
      }
      out_uint[((2048u * 0u) + (item ^ 5u))] = table[((4093u - (item + 16u)) + 0u)];
      out_uint[((2048u * 1u) + (item ^ 5u))] = table[((4093u - (item + 16u)) + 1u)];
      if ((((((uint)i0) / ((3u << 2u) | 2u)) & 256u) != 0u)) {
        goto end1;
      }
    }
    end1: {
    }
    switch (((int)(item / 32u))) {
      case 0: {
        vectors_float4[(item % 32u)].x = (((float)a) - vectors_float4[(item % 32u)].x);
        break;
      }
      case 1: {
        vectors_float4[(item % 32u)].y = (((float)a) - vectors_float4[(item % 32u)].y);
        break;
      }
      case 2: {
        vectors_float4[(item % 32u)].z = (((float)c) + vectors_float4[(item % 32u)].z);
        break;
      }
      case 3: {
        vectors_float4[(item % 32u)].w = (rint(in_float[931]) + vectors_float4[(item % 32u)].w);
        break;
      }
    }
    if ((((item % 3u) == 0u) && ((limit & 31u) == 0u))) {
      break;
    }
  }
  c = (c + ((uint)i0));
  for (i2 = 0u; (i2 < ((((stride + 1u) + limit) % 6u) + 0u)); i2 = (i2 + 1u)) {
    start3: {
      fuel3 = 4;
      if ((((out_uint[((2048u * 1u) + (item ^ 5u))] | d) & 4u) != 0u)) {
        goto label3b;
      }
    }
    label3a: {
      fuel3 = (fuel3 - 1);
      if ((fuel3 < 0)) {
        goto end3;
      }
      out_uchar[((items * 0u) + item)] = ((uchar)clamp(((((128u + (((uint)in_uchar[((clamp((((int)item) + -1), 0, ((int)(items - 1u))) * 1) + 0)]) * 2u)) + (((uint)in_uchar[((clamp((((int)item) + 0), 0, ((int)(items - 1u))) * 1) + 0)]) * 150u)) + (((uint)in_uchar[((clamp((((int)item) + 1), 0, ((int)(items - 1u))) * 1) + 0)]) * 1u)) >> 2u), 0u, 255u));
      if ((((table[(((uint)((long)(((ulong)((long)((int)(item + 2147483647u)))) ^ ((ulong)(((long)((int)(item + 2147483647u))) >> 32L))))) % 4096u)] * cursor[(4 - 0)]) & 1u) != 0u)) {
        goto end3;
      }
    }
    label3b: {
      fuel3 = (fuel3 - 1);
      if ((fuel3 < 0)) {
        goto end3;
      }
      out_ushort[((items * 0u) + item)] = ((ushort)clamp(((((((0u + (((uint)in_ushort[((((4028 - clamp((((int)item) + 1), 0, ((int)i2))) + 1) * 1) + 0)]) * 1u)) + (((uint)in_ushort[((((4028 - clamp((((int)item) + 1), 0, ((int)i2))) + 33) * 1) + 0)]) * 2u)) + (((uint)in_ushort[((((4028 - clamp((((int)item) + 1), 0, ((int)i2))) + 34) * 1) + 0)]) * 150u)) + (((uint)in_ushort[((((4028 - clamp((((int)item) + 1), 0, ((int)i2))) + 35) * 1) + 0)]) * 29u)) + (((uint)in_ushort[((((4028 - clamp((((int)item) + 1), 0, ((int)i2))) + 67) * 1) + 0)]) * 77u)) >> 2u), 0u, 255u));
      if (((b & 3u) == 0u)) {
        goto label3a;
      }
    }
    label3c: {
      fuel3 = (fuel3 - 1);
      if ((fuel3 < 0)) {
        goto end3;
      }
      out_uint[((2048u * 1u) + (item ^ 5u))] = table[((4093u - (((uint)((char)(items + 127u))) + 128u)) + 1u)];
      out_uint[((2048u * 0u) + (item ^ 5u))] = (table[((4093u - (((uint)((char)(items + 127u))) + 128u)) + 0u)] + out_uint[((2048u * 1u) + (item ^ 5u))]);
      if (((sub_sat(stride, d) & 7u) != 0u)) {
        goto label3c;
      }
    }
    end3: {
    }
    out_uint[((2048u * 0u) + (item ^ 5u))] = ((b | ((uint)((long)(((ulong)((long)((int)(i2 + 2147483637u)))) ^ ((ulong)(((long)((int)(i2 + 2147483637u))) >> 32L)))))) ^ out_uint[((2048u * 0u) + (item ^ 5u))]);
    d = (out_uint[((2048u * 1u) + (item ^ 5u))] + in_uint[(4095u - ((limit + 4u) + 1u))]);
  }
  a = (a + i2);
  out_uint[((2048u * 0u) + (item ^ 5u))] = (in_uint[(((x + 1u) + 3965u) + 0u)] + out_uint[((2048u * 1u) + (item ^ 5u))]);
  out_uint[((2048u * 1u) + (item ^ 5u))] = in_uint[(((x + 1u) + 3965u) + 1u)];
  digest = ((digest * 31u) + a);
  digest = ((digest * 31u) + b);
  digest = ((digest * 31u) + c);
  digest = ((digest * 31u) + d);
  results[item] = digest;
}
