; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx803 -o - %s
; If every lane is killed, EXEC is cleared while the GDS update may still read
; it.
target triple = "amdgcn-amd-amdpal"
declare void @llvm.amdgcn.kill(i1)
define amdgpu_ps <2 x half> @test(i32 inreg %uniform, ptr addrspace(2) inreg %region) {
b0:
  %v0 = bitcast i32 %uniform to float
  %v3 = atomicrmw add ptr addrspace(2) %region, i32 %uniform syncscope("wavefront") monotonic
  %v10 = bitcast float %v0 to i32
  %v11 = icmp sgt i32 %v10, 7
  call void @llvm.amdgcn.kill(i1 %v11)
  ret <2 x half> zeroinitializer
}
