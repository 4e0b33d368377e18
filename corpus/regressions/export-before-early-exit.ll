; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -o - %s
; If every lane is killed, EXEC is cleared while the export may still read it.
target triple = "amdgcn-amd-amdpal"
declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)
declare void @llvm.amdgcn.kill(i1)
define amdgpu_ps float @test(i32 %lane) {
entry:
  call void @llvm.amdgcn.exp.f32(i32 8, i32 15, float 0.0, float 0.0, float 0.0, float 0.0, i1 false, i1 false)
  %lives = icmp sgt i32 %lane, 7
  call void @llvm.amdgcn.kill(i1 %lives)
  ret float 0.0
}
