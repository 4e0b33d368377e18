; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx90a -o - %s
; If the first load goes to LDS, the second can leave lgkmcnt before it. The
; author's lgkmcnt(1) then says nothing of the first.
target triple = "amdgcn-amd-amdpal"
declare void @llvm.amdgcn.s.waitcnt(i32)
declare void @llvm.amdgcn.sched.barrier(i32)
define amdgpu_cs float @test(ptr %first, ptr %second, ptr addrspace(1) %out) {
entry:
  %a = load i32, ptr %first
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %b = load float, ptr %second
  call void @llvm.amdgcn.s.waitcnt(i32 49535)
  store i16 0, ptr addrspace(1) %out
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %next = getelementptr i32, ptr addrspace(1) %out, i32 32
  store i32 %a, ptr addrspace(1) %next
  call void @llvm.amdgcn.sched.barrier(i32 0)
  ret float %b
}
