; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %s | FileCheck %s

; P1's load lacks the cache bits that take it to agent memory.
; The checks fail on the code from the engine's design llvm-22, and pass once it
; is repaired. Each kernel is one wave's thread.

; CHECK-LABEL: {{^}}P1:
; The faulty output lacks this:
; CHECK:       buffer_load_dword {{.*}}sc1
; CHECK-LABEL: .Lfunc_end

; For gfx942, in the IR of LLVM 22.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @P0(ptr addrspace(1) %flag2.global) {
entry:
  call void asm sideeffect "; pin $0", "s"(ptr addrspace(1) %flag2.global)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %flag2.ptr = getelementptr i32, ptr addrspace(1) %flag2.global, i32 %id
  store atomic i32 1, ptr addrspace(1) %flag2.ptr syncscope("agent") monotonic, align 4
  ret void
}

define amdgpu_kernel void @P1(ptr addrspace(8) %flag2.buffer) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %flag2.buffer.ptr.base = addrspacecast ptr addrspace(8) %flag2.buffer to ptr addrspace(7)
  %flag2.buffer.ptr = getelementptr i32, ptr addrspace(7) %flag2.buffer.ptr.base, i32 %id
  %r0.0 = load atomic i32, ptr addrspace(7) %flag2.buffer.ptr syncscope("agent") monotonic, align 4
  call void asm sideeffect "; out r0 $0", "v"(i32 %r0.0)
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
