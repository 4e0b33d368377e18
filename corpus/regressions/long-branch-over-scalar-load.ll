; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -o - %s
; The long branch computes its target in registers that a load for the other arm has yet to write.
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @test(ptr addrspace(4) %in, ptr addrspace(1) %out, i32 %skip) {
entry:
  %value = load volatile i64, ptr addrspace(4) %in
  %skips = icmp eq i32 %skip, 0
  br i1 %skips, label %end, label %long
long:
  call void asm sideeffect ".space 140000", ""()
  store i64 %value, ptr addrspace(1) %out
  br label %end
end:
  ret void
}
