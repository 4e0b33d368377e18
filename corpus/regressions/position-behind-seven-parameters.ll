; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -o - %s
; The result overwrites the position's register. With six parameters llc waits
; for expcnt(0), as kinds of export finish in any order. With seven it does not.
target triple = "amdgcn-amd-amdpal"
declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)
declare void @llvm.amdgcn.sched.barrier(i32)
define amdgpu_vs float @test(float %a, float %b) {
entry:
  call void @llvm.amdgcn.exp.f32(i32 12, i32 15, float %a, float %a, float %a, float %a, i1 true, i1 false)
  call void @llvm.amdgcn.exp.f32(i32 32, i32 15, float %b, float %b, float %b, float %b, i1 false, i1 false)
  call void @llvm.amdgcn.exp.f32(i32 33, i32 15, float %b, float %b, float %b, float %b, i1 false, i1 false)
  call void @llvm.amdgcn.exp.f32(i32 34, i32 15, float %b, float %b, float %b, float %b, i1 false, i1 false)
  call void @llvm.amdgcn.exp.f32(i32 35, i32 15, float %b, float %b, float %b, float %b, i1 false, i1 false)
  call void @llvm.amdgcn.exp.f32(i32 36, i32 15, float %b, float %b, float %b, float %b, i1 false, i1 false)
  call void @llvm.amdgcn.exp.f32(i32 37, i32 15, float %b, float %b, float %b, float %b, i1 false, i1 false)
  call void @llvm.amdgcn.exp.f32(i32 38, i32 15, float %b, float %b, float %b, float %b, i1 false, i1 false)
  call void @llvm.amdgcn.sched.barrier(i32 0)
  ret float 1.0
}
