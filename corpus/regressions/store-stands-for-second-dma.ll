; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -o - %s
; The last store is compared with the first one, and not with the DMA that it overwrites.
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
@tile1 = internal addrspace(3) global [512 x i32] undef, align 16
@tile7 = internal addrspace(3) global [512 x i32] undef, align 16
declare void @llvm.amdgcn.raw.buffer.load.lds(<4 x i32>, ptr addrspace(3), i32, i32, i32, i32, i32)
define amdgpu_kernel void @test(i32 %uniform, <4 x i32> %buffer) {
b0:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %v2 = getelementptr i32, ptr addrspace(3) @tile1, i32 3
  store i32 %lane, ptr addrspace(3) %v2, align 4
  call void @llvm.amdgcn.raw.buffer.load.lds(<4 x i32> %buffer, ptr addrspace(3) @tile7, i32 4, i32 %lane, i32 0, i32 0, i32 0)
  %v6 = getelementptr i32, ptr addrspace(3) @tile1, i32 %lane
  store i32 %lane, ptr addrspace(3) %v6, align 4
  call void @llvm.amdgcn.raw.buffer.load.lds(<4 x i32> %buffer, ptr addrspace(3) @tile1, i32 4, i32 %uniform, i32 0, i32 0, i32 0)
  store i32 %lane, ptr addrspace(3) @tile1, align 4
  ret void
}

