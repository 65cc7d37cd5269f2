; RUN: weft-opt -passes=make-body,print-shapes -small-ids -width=4 -rows=2 %s | FileCheck %s

declare i64 @__weft_global_id(i32)

define spir_kernel void @arithmetic(ptr addrspace(1) %out, i32 %n) {
  %wide = call i64 @__weft_global_id(i32 0)
  %wide_y = call i64 @__weft_global_id(i32 1)
  %x = trunc i64 %wide to i32
  %y = trunc i64 %wide_y to i32

; CHECK: scaled: stride 3
  %scaled = mul i32 %x, 3
; CHECK: backwards: stride -1
  %backwards = sub i32 %n, %x
; CHECK: partner: offsets 0, 1, -2, -1
  %partner = xor i32 %x, 2
; CHECK: halved: offsets 0, 0, 1, 1
  %halved = lshr i32 %x, 1
; CHECK: block: uniform{{$}}
  %block = udiv i32 %x, 12
; CHECK: below_a_multiple: uniform{{$}}
  %below_a_multiple = icmp ult i32 %x, 64
; CHECK: below_anything: varying
  %below_anything = icmp ult i32 %x, %n
; CHECK: row: uniform in each row
  %row = mul i32 %y, %n
; CHECK: index: stride 1 in each row
  %index = add nsw i32 %row, %x
; Lane 0 may be inactive and have wrapped, whatever `nsw` says of the others.
; CHECK: may_wrap: varying in each row
  %may_wrap = sext i32 %index to i64
; CHECK: unknown_stride: varying{{$}}
  %unknown_stride = mul i32 %x, %n

  store volatile i32 %scaled, ptr addrspace(1) %out
  store volatile i32 %backwards, ptr addrspace(1) %out
  store volatile i32 %partner, ptr addrspace(1) %out
  store volatile i32 %halved, ptr addrspace(1) %out
  store volatile i32 %block, ptr addrspace(1) %out
  store volatile i1 %below_a_multiple, ptr addrspace(1) %out
  store volatile i1 %below_anything, ptr addrspace(1) %out
  store volatile i64 %may_wrap, ptr addrspace(1) %out
  store volatile i32 %unknown_stride, ptr addrspace(1) %out
  ret void
}
