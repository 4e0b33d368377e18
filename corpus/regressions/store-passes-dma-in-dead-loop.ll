; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -o - %s
; codegenprepare removes the loop, but it is a scheduler that moves the store.
target triple = "amdgcn-amd-amdhsa"
declare void @llvm.amdgcn.global.load.lds(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)
@tile5 = internal addrspace(3) global [512 x i32] undef, align 16
define amdgpu_kernel void @test(ptr addrspace(1) %global2, ptr addrspace(1) %global1) {
b0:
  br label %b14
b14:
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %global1, ptr addrspace(3) @tile5, i32 4, i32 0, i32 0)
  store float 0.0, ptr addrspace(1) %global2, align 4
  br i1 0, label %b14, label %b16
b16:
  ret void
}
