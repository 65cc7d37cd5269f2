// RUN: %opencl %s > %t.ll
// DEFINE: %{widen} = weft-opt '-passes=%body,widen' %usual -target=avx512 -width=4 %t.ll
// RUN: %{widen} -kernel=division | FileCheck %s --check-prefix=DIVISION
// RUN: %{widen} -kernel=one_counter | FileCheck %s --check-prefix=ONE
// RUN: %{widen} -kernel=many_counters | FileCheck %s --check-prefix=MANY

// DIVISION:     fdiv double 1.0
// DIVISION:     fmul <4 x double>
// DIVISION-NOT: udiv
kernel void division(global uint* io, uint by) { io[get_global_id(0)] /= by; }

// ONE:     [[SUM:%.+]] = call i32 @llvm.vector.reduce.add
// ONE:     atomicrmw add ptr addrspace(1) %total, i32 [[SUM]]
// ONE-NOT: atomicrmw
kernel void one_counter(global int* total, global int* in) { atomic_add(total, in[get_global_id(0)]); }

// Lanes may name the same counter, so they take turns.
// MANY: call i32 @llvm.cttz
// MANY: atomicrmw add
kernel void many_counters(global int* bins, global int* in) { atomic_inc(bins + in[get_global_id(0)]); }
