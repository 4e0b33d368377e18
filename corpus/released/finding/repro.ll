; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -amdgpu-atomic-optimizer-strategy=None < %s | FileCheck %s

; P1 issues the marked store without waiting for its earlier write-back.
; The checks fail on the code from llc 22.1.8, and pass once it is repaired.
; Each kernel is one wave's thread.

; CHECK-LABEL: {{^}}P1:
; CHECK:       ds_read_b32
; CHECK:       buffer_wbl2
; The faulty output lacks this:
; CHECK:       s_waitcnt {{.*}}vmcnt(0)
; CHECK:       global_store_dword
; CHECK-LABEL: .Lfunc_end

; For gfx942, in the IR of LLVM 22.
target triple = "amdgcn-amd-amdhsa"

@lds.ready = internal addrspace(3) global [64 x i32] poison, align 4

define amdgpu_kernel void @P0(ptr addrspace(1) %data.global) {
entry:
  call void asm sideeffect "; pin $0", "s"(ptr addrspace(1) %data.global)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %data.ptr = getelementptr i32, ptr addrspace(1) %data.global, i32 %id
  %ready.ptr = getelementptr i32, ptr addrspace(3) @lds.ready, i32 %id
  store i32 1, ptr addrspace(1) %data.ptr, align 4
  store atomic i32 1, ptr addrspace(3) %ready.ptr syncscope("workgroup") release, align 4
  call void asm sideeffect "; lds ready $0", "s"(ptr addrspace(3) @lds.ready)
  ret void
}

define amdgpu_kernel void @P1(ptr addrspace(1) %flag.global) {
entry:
  call void asm sideeffect "; pin $0", "s"(ptr addrspace(1) %flag.global)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %ready.ptr = getelementptr i32, ptr addrspace(3) @lds.ready, i32 %id
  %flag.ptr = getelementptr i32, ptr addrspace(1) %flag.global, i32 %id
  %r0.0 = load atomic i32, ptr addrspace(3) %ready.ptr syncscope("workgroup") acquire, align 4
  store atomic i32 1, ptr addrspace(1) %flag.ptr syncscope("agent") release, align 4
  call void asm sideeffect "; out r0 $0", "v"(i32 %r0.0)
  call void asm sideeffect "; lds ready $0", "s"(ptr addrspace(3) @lds.ready)
  ret void
}

define amdgpu_kernel void @P2(ptr addrspace(1) %flag.global, ptr addrspace(1) %data.global) {
entry:
  call void asm sideeffect "; pin $0", "s"(ptr addrspace(1) %flag.global)
  call void asm sideeffect "; pin $0", "s"(ptr addrspace(1) %data.global)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %flag.ptr = getelementptr i32, ptr addrspace(1) %flag.global, i32 %id
  %data.ptr = getelementptr i32, ptr addrspace(1) %data.global, i32 %id
  %r0.0 = load atomic i32, ptr addrspace(1) %flag.ptr syncscope("agent") acquire, align 4
  %r1.1 = load i32, ptr addrspace(1) %data.ptr, align 4
  call void asm sideeffect "; out r0 $0", "v"(i32 %r0.0)
  call void asm sideeffect "; out r1 $0", "v"(i32 %r1.1)
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
