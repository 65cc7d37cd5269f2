// RUN: %opencl %s > %t.ll
// RUN: weft-opt -passes=lower-kernel -checked -kernel=copies %t.ll | FileCheck %s --check-prefix=COPIES
// RUN: weft-opt -passes=lower-kernel -checked -kernel=safe %t.ll | FileCheck %s --check-prefix=SAFE
// RUN: weft-opt -passes=lower-kernel -kernel=copies %t.ll | FileCheck %s --check-prefix=OFF

// A read asks the checker only if a test in line fails, and a refused one gives zero.
// COPIES:      icmp ule i64
// COPIES:      br i1
// COPIES:      call i1 (...) @weft.gang_call.1({{.+}}, i32 1, i32 %{{.+}}, i32 3, i64
// COPIES:      [[VALUE:%.+]] = load i32, ptr addrspace(1) %arrayidx
// COPIES:      phi i32 {{\[}} [[VALUE]], %{{.+}} ], [ 0, %{{.+}} ]
// A write always asks.
// COPIES-NOT:  br
// COPIES:      call i1 (...) @weft.gang_call.1({{.+}}, i32 0, i32 %{{.+}}, i32 2, i64
// COPIES:      br i1
// COPIES:      store i32
// OFF-NOT:     __weft_checker
kernel void copies(global int* out, global int* in, int index) { *out = in[index]; }

// SAFE-NOT: alloca
// SAFE-NOT: __weft_checker
kernel void safe(int value) {
  int own[2];
  own[1] = value;
  own[0] = own[1];
}
