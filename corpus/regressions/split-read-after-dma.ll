; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -o - %s
; The read is split, and its second half does not wait for the DMA.
target triple = "amdgcn-amd-amdhsa"
@tile1 = internal addrspace(3) global [512 x i32] undef, align 16
declare void @llvm.amdgcn.global.load.lds(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)
@tile0 = internal addrspace(3) global [512 x i32] undef, align 16
define amdgpu_kernel void @test(ptr addrspace(1) %global0, ptr addrspace(1) %global2, ptr addrspace(1) %out) {
b0:
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %global0, ptr addrspace(3) @tile0, i32 2, i32 0, i32 0)
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %global2, ptr addrspace(3) @tile1, i32 2, i32 0, i32 0)
  %v26 = load <8 x i32>, ptr addrspace(3) @tile1, align 4
  store <8 x i32> %v26, ptr addrspace(1) %out
  ret void
}
