// seed 520087 on avx512-tuned0: crash, where a shuffle read the lanes that a load had masked off.
// case: {"options": "-w", "size": [2], "group": null, "offset": [16], "stretch": 1}
// case: {"arguments": ["in_ulong", "in_ushort", "results"]}
// case: {"digests": {"results": "de4057e4a244593f"}}
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global const ulong* in_ulong, global const ushort* in_ushort, global uint* results) {
  int x;
  int item;
  ushort4 fresh0;
  uint a;
  uint digest;
  x = ((int)(((uint)get_global_id(0)) - ((uint)get_global_offset(0))));
  item = x;
  fresh0 = (((ushort4)(((ushort)(1)), ((ushort)(((((uint)item) + 4294967291u) < 4096u) ? in_ulong[(((uint)item) + 4294967291u)] : 2UL)), ((ushort)(1)), ((ushort)(65535)))) + vload4(0, in_ushort + 1u));
  a = ((uint)fresh0.s1);
  digest = a;
  results[item] = digest;
}
