; Only one arm uses the load, and llc lays the other out before it.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @other_arm_releases(ptr addrspace(1) %flag, ptr addrspace(1) %data, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %value = load i16, ptr addrspace(1) %data, align 2
  %is_first = icmp eq i32 %lane, 0
  br i1 %is_first, label %keep, label %publish
keep:
  store i16 %value, ptr addrspace(1) %out
  ret void
publish:
  store atomic i32 %lane, ptr addrspace(1) %flag syncscope("agent") release, align 4
  ret void
}
