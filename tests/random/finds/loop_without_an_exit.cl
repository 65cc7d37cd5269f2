// Work-items that share a thread cannot meet again after a loop that has no exit.
// case: {"options": "-w -cl-std=CL3.0", "size": [72], "group": [24], "offset": [0], "stretch": 1}
// case: {"arguments": []}
// case: {"digests": {}}
#pragma OPENCL FP_CONTRACT OFF
kernel void k() {
  ulong members = 0;
  long i1 = 0;
  members = get_local_size(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (i1 = ((long)(((1u + ((uint)get_local_id(0))) * ((uint)members)) % 6u)); (i1 > 0L); i1 = 1L) {
  }
}
