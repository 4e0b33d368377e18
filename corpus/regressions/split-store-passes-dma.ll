; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -o - %s
; The store's pointer is named flat.load in machine IR, which does not make it a load.
target triple = "amdgcn-amd-amdhsa"
@tile0 = internal addrspace(3) global [512 x i32] undef, align 16
declare void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8), ptr addrspace(3), i32, i32, i32, i32, i32)
define amdgpu_kernel void @test(ptr %flat, ptr addrspace(8) %resource) {
b0:
  store <8 x i32> zeroinitializer, ptr %flat, align 16
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %resource, ptr addrspace(3) @tile0, i32 4, i32 0, i32 0, i32 0, i32 0)
  ret void
}

