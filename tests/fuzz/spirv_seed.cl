// Compiled to the SPIR-V module from which the reader's fuzzer starts.
typedef struct { char tag; float3 at; int counts[2]; } Record;

constant int table[] = {1, 2, 3};
global const int* global chosen;

kernel void k(global Record* records, global int* out, local float4* tile, read_only image2d_t from,
              write_only image2d_t to, sampler_t sampler, Record given) {
  const int i = get_global_id(0);
  records[i] = given;
  tile[get_local_id(0)] = sin(read_imagef(from, sampler, records[i].at.xy)).wzyx;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int n = 0; n < out[0]; n++) {
    switch (atomic_add(out, table[n % 3])) {
      case 1: out[i] = sub_group_reduce_add(n >> *chosen); break;
      case 2: write_imagei(to, (int2)(i, n), convert_int4_sat_rte(tile[n])); break;
      default: vstore2(vload2(n, out), i, out);
    }
  }
  printf("%d", get_image_width(from));
}
