; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -o - %s
; Each lane must make its own access, and one lane makes them all.
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @test(ptr addrspace(1) %bell) {
entry:
  %rung = atomicrmw volatile add ptr addrspace(1) %bell, i32 1 syncscope("agent") monotonic
  ret void
}
