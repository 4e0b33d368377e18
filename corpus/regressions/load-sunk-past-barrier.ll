; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1150 -mattr=+cumode -O1 -o - %s
; Two loads become one, which sinks below the fence and its barrier.
target triple = "amdgcn-amd-amdhsa"
declare void @llvm.amdgcn.s.barrier()
define amdgpu_kernel void @test(ptr addrspace(1) %global1, ptr addrspace(1) %out) {
b0:
  %v11 = load i16, ptr addrspace(1) %global1, align 2
  %v13 = load i16, ptr addrspace(1) %global1, align 2
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  %v20 = icmp eq i32 0, 0
  br i1 %v20, label %b1, label %b3
b1:
  store i16 %v13, ptr addrspace(1) %out
  ret void
b3:
  ret void
}
