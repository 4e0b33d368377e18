; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -amdgpu-expert-scheduling-mode -o - %s
; The load overwrites what v_readfirstlane reads; a barrier takes M0 between them.
target triple = "amdgcn-amd-amdhsa"
declare void @llvm.amdgcn.s.barrier.init(ptr addrspace(3), i32)
define float @test(ptr addrspace(3) %tile2, ptr addrspace(4) %constant) {
b0:
  call void @llvm.amdgcn.s.barrier.init(ptr addrspace(3) %tile2, i32 2)
  %v5 = load <8 x i32>, ptr addrspace(4) %constant, align 16
  %v6 = extractelement <8 x i32> %v5, i32 0
  %v7 = icmp sgt i32 %v6, 7
  %v12 = zext i1 %v7 to i32
  %v13 = bitcast i32 %v12 to float
  ret float %v13
}
