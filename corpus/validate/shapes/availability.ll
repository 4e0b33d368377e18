; The orderings make nothing available or visible, so only atomic data is ordered.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @plain_data(ptr addrspace(1) %data, ptr addrspace(1) %flag) {
  store i32 1, ptr addrspace(1) %data
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") release, align 4, !mmra !0
  ret void
}

define amdgpu_kernel void @atomic_data(ptr addrspace(1) %data, ptr addrspace(1) %flag) {
  store atomic i32 1, ptr addrspace(1) %data syncscope("agent") monotonic, align 4
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") release, align 4, !mmra !0
  ret void
}

define amdgpu_kernel void @atomic_reader(ptr addrspace(1) %data, ptr addrspace(1) %flag) {
  %seen = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4, !mmra !0
  %word = load atomic i32, ptr addrspace(1) %data syncscope("agent") monotonic, align 4
  %sum = add i32 %seen, %word
  store i32 %sum, ptr addrspace(1) %data
  ret void
}

define amdgpu_kernel void @untagged(ptr addrspace(1) %data, ptr addrspace(1) %flag) {
  store i32 1, ptr addrspace(1) %data
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") release, align 4
  ret void
}

!0 = !{!"amdgcn-av", !"none"}
