// RUN: %opencl %s > %t.ll
// DEFINE: %{widen} = weft-opt '-passes=%body,place-variables,widen' %usual -target=avx512 -width=4 %t.ll
// RUN: %{widen} -kernel=uniform_index | FileCheck %s --check-prefix=INTERLEAVED
// RUN: %{widen} -kernel=escapes | FileCheck %s --check-prefix=WHOLE

// INTERLEAVED-NOT: {{gather|scatter}}
// INTERLEAVED:     load <4 x i32>, ptr %
// INTERLEAVED-NOT: {{gather|scatter}}
kernel void uniform_index(global int* out, int a, int b) {
  int table[50];
  table[a] = get_global_id(0);
  out[get_global_id(0)] = table[b];
}

// Its address is seen, so each work-item's array stays in one piece of 200 bytes.
// WHOLE: <i64 0, i64 200, i64 400, i64 600>
kernel void escapes(global ulong* out, int a, int b) {
  int table[50];
  table[a] = get_global_id(0);
  out[get_global_id(0)] = (ulong)table + table[b];
}
