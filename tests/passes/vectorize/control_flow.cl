// RUN: %opencl %s > %t.ll
// DEFINE: %{widen} = weft-opt '-passes=%body,widen' %usual -target=avx512 -width=4 %t.ll
// RUN: %{widen} -kernel=uniform_branch | FileCheck %s --check-prefix=UNIFORM
// RUN: %{widen} -kernel=cheap_side | FileCheck %s --check-prefix=CHEAP
// RUN: %{widen} -kernel=uniform_load | FileCheck %s --check-prefix=GUARDED
// RUN: %{widen} -kernel=nested | FileCheck %s --check-prefix=NESTED
// RUN: %{widen} -kernel=divergent_loop | FileCheck %s --check-prefix=LOOP

// UNIFORM:     br i1
// UNIFORM:     store <4 x i32>
// UNIFORM-NOT: masked
kernel void uniform_branch(global int* out, int n) {
  if (n > 3) out[get_global_id(0)] = n;
}

// CHEAP-NOT: br
// CHEAP:     call void @llvm.masked.store
kernel void cheap_side(global int* out, int n) {
  if ((int)get_global_id(0) < n) out[get_global_id(0)] = n;
}

// The pointer may be null if no work-item follows it.
// GUARDED:      [[ANY:%.+]] = icmp ne i4
// GUARDED-NEXT: br i1 [[ANY]]
// GUARDED:      load i32
kernel void uniform_load(global int* out, global int* rare, int n) {
  if ((int)get_global_id(0) < n) out[get_global_id(0)] = *rare;
}

// An inactive lane's condition may be poison, which `and` would let through.
// NESTED: select <4 x i1> {{%.+}}, <4 x i1> {{%.+}}, <4 x i1> zeroinitializer
kernel void nested(global int* out, int n) {
  int i = get_global_id(0);
  if (i < n && out[i] > 0) out[i] = 0;
}

// The counter stays scalar, and each lane takes it when it leaves.
// LOOP-DAG: phi i32
// LOOP-DAG: phi <4 x i1>
// LOOP-DAG: select <4 x i1> {{%.+}}, <4 x i32>
kernel void divergent_loop(global int* out) {
  int turns = 0;
  for (uint rest = get_global_id(0); rest != 0; rest /= 2) turns += 3;
  out[get_global_id(0)] = turns;
}
