// RUN: %opencl %s > %t.ll
// DEFINE: %{widen} = weft-opt '-passes=%body,widen' %usual -target=avx512 -width=4 %t.ll
// RUN: %{widen} -kernel=division | FileCheck %s --check-prefix=DIVISION
// RUN: %{widen} -kernel=one_counter | FileCheck %s --check-prefix=ONE
// RUN: %{widen} -kernel=many_counters | FileCheck %s --check-prefix=MANY
// RUN: %{widen} -kernel=histogram -local-size=8,1,1 -thorough | FileCheck %s --check-prefix=RELOAD
// RUN: %{widen} -kernel=many_counters -thorough | FileCheck %s --check-prefix=ONCE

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
// An earlier lane's update might change a later lane's index, which was read before it.
// ONCE:     load <4 x i32>
// ONCE-NOT: load i32, ptr addrspace(1)
kernel void many_counters(global int* bins, global int* in) { atomic_inc(bins + in[get_global_id(0)]); }

// Each lane loads its own byte again, which is quicker than taking a vector apart.
// RELOAD:      [[BYTE:%.+]] = load i8
// RELOAD-NEXT: zext i8 [[BYTE]]
// RELOAD:      atomicrmw add
kernel void histogram(local int* bins, global uchar* in) { atomic_inc(bins + in[get_global_id(0)]); }
