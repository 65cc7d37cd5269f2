// RUN: %opencl %s > %t.ll
// RUN: weft-opt -passes=lower-kernel -kernel=vectors %t.ll | FileCheck %s --check-prefix=VECTORS
// RUN: weft-opt -passes=lower-kernel -kernel=truth %t.ll | FileCheck %s --check-prefix=TRUTH
// RUN: weft-opt -passes=lower-kernel -kernel=pointers %t.ll | FileCheck %s --check-prefix=POINTERS
// RUN: weft-opt -passes=lower-kernel -kernel=own %t.ll | FileCheck %s --check-prefix=OWN

// VECTORS-COUNT-3: call i32 @llvm.smin.i32(i32 %{{.+}}, i32 %limit)
// VECTORS-NOT:     = call
kernel void vectors(global int3* io, int limit) { *io = min(*io, limit); }

// TRUTH-COUNT-2: sext i1 %{{.+}} to i64
kernel void truth(global long2* out, double2 x) { *out = isnan(x); }

// POINTERS: atomicrmw {{.*}}add ptr addrspace(3) %count
kernel void pointers(local int* count) { atomic_add(count, 2); }

// A program's function does not stand in for a builtin that another builtin calls.
__attribute__((overloadable)) uint2 max(uint2 a, uint2 b);
__attribute__((overloadable)) uint max(uint a, uint b) { return 77; }

// OWN: call i32 @llvm.umax.i32
// OWN: store i32 77
kernel void own(global uint2* io, global uint* out) {
  *io = max(io[0], io[1]);
  *out = max(1u, 2u);
}
