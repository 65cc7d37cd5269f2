// RUN: %opencl %s | weft-opt -passes=lower-kernel | FileCheck %s

// A record of 16 bytes, an operand of 8 + 16 and a pointer of 8 + 16.
// CHECK:     atomicrmw add {{.*}} i64 64 monotonic
// CHECK:     store <3 x float> %
// CHECK:     atomicrmw umin
// CHECK-NOT: @printf
// CHECK:     !{!"%v3hlf %s\0A\00"}
// CHECK-DAG: !{!"yes\00"}
// CHECK-DAG: !{!"no\00"}
kernel void prints(float3 v, int choice) { printf("%v3hlf %s\n", v, choice ? "yes" : "no"); }
