; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %s | FileCheck %s

; P0's store lacks the cache bits that take it to agent memory.
; The checks fail on the code from the engine's design llvm-22, and pass once it
; is repaired. Each kernel is one wave's thread.

; CHECK-LABEL: {{^}}P0:
; The faulty output lacks this:
; CHECK:       buffer_store_dword {{.*}}sc1
; CHECK-LABEL: .Lfunc_end

; For gfx942, in the IR of LLVM 22.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @P0(ptr addrspace(8) %flag.buffer) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %flag.buffer.ptr.base = addrspacecast ptr addrspace(8) %flag.buffer to ptr addrspace(7)
  %flag.buffer.ptr = getelementptr i32, ptr addrspace(7) %flag.buffer.ptr.base, i32 %id
  store atomic i32 1, ptr addrspace(7) %flag.buffer.ptr syncscope("agent") monotonic, align 4
  ret void
}

define amdgpu_kernel void @P1(ptr addrspace(1) %flag.global) {
entry:
  call void asm sideeffect "; pin $0", "s"(ptr addrspace(1) %flag.global)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %flag.ptr = getelementptr i32, ptr addrspace(1) %flag.global, i32 %id
  %r0.0 = load atomic i32, ptr addrspace(1) %flag.ptr syncscope("agent") monotonic, align 4
  call void asm sideeffect "; out r0 $0", "v"(i32 %r0.0)
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
