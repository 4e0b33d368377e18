; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -mattr=+cumode -o - %s
; The arms are merged, and then a scheduler moves the store below the DMA.
target triple = "amdgcn-amd-amdpal"
@tile2 = internal addrspace(3) global [512 x i32] undef, align 16
declare void @llvm.amdgcn.global.load.lds(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)
define amdgpu_cs <2 x half> @test(i32 inreg %uniform, ptr addrspace(1) inreg %global0, ptr addrspace(1) inreg %global1, ptr addrspace(1) inreg noalias %out) {
b0:
  store float 0.0, ptr addrspace(1) %global0, align 4
  %v9 = icmp eq i32 %uniform, 0
  br i1 %v9, label %b1, label %b2
b1:
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %global1, ptr addrspace(3) @tile2, i32 2, i32 0, i32 0)
  %v10 = getelementptr i8, ptr addrspace(1) %out, i32 128
  store i32 0, ptr addrspace(1) %v10
  %v11 = getelementptr i8, ptr addrspace(1) %out, i32 256
  store float 0.0, ptr addrspace(1) %v11
  ret <2 x half> zeroinitializer
b2:
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %global1, ptr addrspace(3) @tile2, i32 2, i32 0, i32 0)
  %v14 = getelementptr i8, ptr addrspace(1) %out, i32 128
  store i32 0, ptr addrspace(1) %v14
  %v15 = getelementptr i8, ptr addrspace(1) %out, i32 256
  store float 0.0, ptr addrspace(1) %v15
  ret <2 x half> zeroinitializer
}

