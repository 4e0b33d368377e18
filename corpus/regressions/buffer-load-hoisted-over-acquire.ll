; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -o - %s
; The load through a buffer resource is a call, and leaves the loop ahead of the acquire of an LDS flag.
target triple = "amdgcn-amd-amdhsa"
@flag = internal addrspace(3) global i32 poison
declare i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8), i32, i32, i32)
define amdgpu_kernel void @test(ptr addrspace(8) %data, ptr addrspace(1) %out) {
entry:
  br label %poll
poll:
  %seen = load atomic i32, ptr addrspace(3) @flag syncscope("workgroup") acquire, align 4
  %value = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %data, i32 0, i32 0, i32 0)
  %again = icmp eq i32 %value, %seen
  br i1 %again, label %poll, label %end
end:
  store i32 %value, ptr addrspace(1) %out
  ret void
}
