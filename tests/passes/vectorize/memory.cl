// RUN: %opencl %s > %t.ll
// DEFINE: %{widen} = weft-opt '-passes=%body,widen' %usual -target=avx512 -width=4 %t.ll
// RUN: %{widen} -kernel=index_types | FileCheck %s --check-prefix=TYPES
// RUN: %{widen} -kernel=reversed | FileCheck %s --check-prefix=REVERSED
// RUN: %{widen} -kernel=pairs | FileCheck %s --check-prefix=PAIRS
// RUN: %{widen} -kernel=gaps | FileCheck %s --check-prefix=GAPS
// RUN: %{widen} -kernel=clamped | FileCheck %s --check-prefix=CLAMPED
// RUN: %{widen} -kernel=indirect | FileCheck %s --check-prefix=INDIRECT
// RUN: %{widen} -kernel=records -thorough | FileCheck %s --check-prefix=RECORDS
// RUN: %{widen} -kernel=product -rows=2 | FileCheck %s --check-prefix=ROWS

// TYPES-COUNT-3: load <4 x float>
// TYPES-NOT:     gather
// TYPES:         store <4 x float>
kernel void index_types(global float* out, global float* in, int n, uint m) {
  size_t i = get_global_id(0);
  out[i] = in[(int)i + n] + in[(uint)i - m] + in[i + n];
}

// REVERSED:      [[V:%.+]] = load <4 x i32>
// REVERSED-NEXT: shufflevector <4 x i32> [[V]], <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
kernel void reversed(global int* out, global int* in, int n) {
  out[get_global_id(0)] = in[n - get_global_id(0)];
}

// PAIRS-COUNT-2: load <4 x float>
// PAIRS-NOT:     load
// PAIRS:         fmul <4 x float>
kernel void pairs(global float* out, global float2* in) {
  float2 pair = in[get_global_id(0)];
  out[get_global_id(0)] = pair.x * pair.y;
}

// The odd elements may be another group's.
// GAPS-COUNT-2: call void @llvm.masked.store{{.*}} <i1 true, i1 false, i1 true, i1 false>
kernel void gaps(global int* out) { out[2 * get_global_id(0)] = 1; }

// CLAMPED:     br i1
// CLAMPED-DAG: load <4 x i32>
// CLAMPED-DAG: call <4 x i32> @llvm.masked.gather
kernel void clamped(global int* out, global int* in, int n) {
  out[get_global_id(0)] = in[min((int)get_global_id(0), n)];
}

// INDIRECT-NOT: br
// INDIRECT:     [[AT:%.+]] = getelementptr i8, ptr addrspace(1) %in, <4 x i32>
// INDIRECT:     call <4 x i32> @llvm.masked.gather{{.*}} [[AT]]
kernel void indirect(global int* out, global int* in) {
  out[get_global_id(0)] = in[out[get_global_id(0)]];
}

// One load for the indexes, then one for each lane.
// RECORDS-COUNT-5: load <4 x i32>, ptr addrspace(1)
// RECORDS-NOT:     gather
kernel void records(global int* out, global int4* in) {
  int4 record = in[out[get_global_id(0)]];
  out[get_global_id(0)] = record.x ^ record.y ^ record.z ^ record.w;
}

// Two rows take a scalar each, and share one vector.
// ROWS-COUNT-2: load float
// ROWS:         load <4 x float>
// ROWS-NOT:     load
// ROWS-COUNT-2: store <4 x float>
kernel void product(global float* out, global float* a, global float* b, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  out[y * n + x] = a[y] * b[x];
}
