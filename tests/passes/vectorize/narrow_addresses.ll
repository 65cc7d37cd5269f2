; RUN: weft-opt -passes=narrow-addresses,dce -small-buffers %s | FileCheck %s
; RUN: weft-opt -passes=narrow-addresses,dce %s | FileCheck %s --check-prefix=LARGE

; CHECK-LABEL: @constant_leaves_the_extension(
; CHECK:      [[BYTES:%.+]] = shl i32 %i, 2
; CHECK-NEXT: [[AT:%.+]] = getelementptr i8, ptr addrspace(1) %buffer, i32 [[BYTES]], !weft.narrow
; CHECK-NEXT: getelementptr i8, ptr addrspace(1) [[AT]], i64 -4
; LARGE-LABEL: @constant_leaves_the_extension(
; LARGE:      zext i32 %before to i64
define float @constant_leaves_the_extension(ptr addrspace(1) %buffer, i32 %i) {
  %before = add i32 %i, -1
  %index = zext i32 %before to i64
  %at = getelementptr float, ptr addrspace(1) %buffer, i64 %index
  %value = load float, ptr addrspace(1) %at
  ret float %value
}

; CHECK-LABEL: @walking_pointer_becomes_an_offset(
; CHECK: [[OFFSET:%.+]] = phi i32 [ 0, %entry ]
; CHECK: getelementptr i8, ptr addrspace(1) %buffer, i32 [[OFFSET]]
define void @walking_pointer_becomes_an_offset(ptr addrspace(1) %buffer, i1 %again) {
entry:
  br label %loop
loop:
  %at = phi ptr addrspace(1) [ %buffer, %entry ], [ %next, %loop ]
  store i32 0, ptr addrspace(1) %at
  %next = getelementptr i32, ptr addrspace(1) %at, i64 1
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @choice_of_buffers_is_left_alone(
; CHECK-NOT: weft.narrow
; CHECK: ret
define i32 @choice_of_buffers_is_left_alone(ptr addrspace(1) %a, ptr addrspace(1) %b, i1 %which, i64 %i) {
  %buffer = select i1 %which, ptr addrspace(1) %a, ptr addrspace(1) %b
  %at = getelementptr i32, ptr addrspace(1) %buffer, i64 %i
  %value = load i32, ptr addrspace(1) %at
  ret i32 %value
}
