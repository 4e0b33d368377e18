; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -o - %s
; The pointers may be equal, and then the scalar load can see the store.
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @test(ptr addrspace(1) %from, ptr addrspace(1) %to, ptr addrspace(1) %out) {
entry:
  %old = load i32, ptr addrspace(1) %from
  store i32 1, ptr addrspace(1) %to
  store i32 %old, ptr addrspace(1) %out
  ret void
}
