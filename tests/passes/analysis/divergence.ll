; RUN: weft-opt -passes=make-body,print-shapes -small-ids %s | FileCheck %s

declare i64 @__weft_global_id(i32)

define spir_kernel void @control(ptr addrspace(1) %out, i32 %n, i1 %flag) {
entry:
  %id = call i64 @__weft_global_id(i32 0)
  %x = trunc i64 %id to i32
  %inside = icmp slt i32 %x, %n
  br i1 %inside, label %guarded, label %meet

guarded:
  br i1 %flag, label %side, label %merge
side:
  store i32 0, ptr addrspace(1) %out
  br label %merge
; A uniform choice stays uniform under a divergent branch.
; CHECK: chosen_by_all: uniform
merge:
  %chosen_by_all = phi i32 [ 1, %guarded ], [ 2, %side ]
  br label %meet

; CHECK: chosen_by_each: varying
meet:
  %chosen_by_each = phi i32 [ 0, %entry ], [ %chosen_by_all, %merge ]
  br label %loop

; The lanes still in a loop agree on its counter, but each leaves with its own.
; CHECK: counter: uniform
; CHECK: counter.lcssa: varying
loop:
  %counter = phi i32 [ 0, %meet ], [ %next, %loop ]
  %next = add i32 %counter, 1
  %again = icmp slt i32 %next, %x
  br i1 %again, label %loop, label %exit

exit:
  %sum = add i32 %counter, %chosen_by_each
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
