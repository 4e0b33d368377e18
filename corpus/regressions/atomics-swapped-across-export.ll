; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx700 -o - %s
; The second load comes first, though the two are atomic and of one address.
target triple = "amdgcn-amd-amdpal"
declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)
define amdgpu_ps void @test(ptr addrspace(1) inreg %flag, ptr addrspace(1) inreg %out) {
entry:
  %early = load atomic i32, ptr addrspace(1) %flag syncscope("agent") seq_cst, align 4
  call void @llvm.amdgcn.exp.f32(i32 32, i32 15, float 0.0, float 0.0, float 0.0, float 0.0, i1 false, i1 false)
  call void @llvm.amdgcn.exp.f32(i32 1, i32 15, float 0.0, float 0.0, float 0.0, float 0.0, i1 false, i1 false)
  %late = load atomic i32, ptr addrspace(1) %flag syncscope("wavefront") acquire, align 4
  store i32 %late, ptr addrspace(1) %out
  ret void
}
