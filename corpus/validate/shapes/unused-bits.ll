; Each second load is dead, though something uses it: it has not been merged with the first.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @other_element(ptr addrspace(1) %flag, ptr addrspace(1) %data, ptr addrspace(1) %out) {
  %first = load i16, ptr addrspace(1) %data
  store i16 %first, ptr addrspace(1) %out
  %seen = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
  %second = load i16, ptr addrspace(1) %data
  %both = insertelement <2 x i16> zeroinitializer, i16 %second, i32 1
  %none = extractelement <2 x i16> %both, i32 0
  %next = getelementptr i16, ptr addrspace(1) %out, i32 1
  store i16 %none, ptr addrspace(1) %next
  ret void
}

define amdgpu_kernel void @shifted_out(ptr addrspace(1) %flag, ptr addrspace(1) %data, ptr addrspace(1) %out) {
  %first = load i16, ptr addrspace(1) %data
  store i16 %first, ptr addrspace(1) %out
  %seen = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
  %second = load i16, ptr addrspace(1) %data
  %high = shl i16 %second, 8
  %none = and i16 %high, 255
  %next = getelementptr i16, ptr addrspace(1) %out, i32 1
  store i16 %none, ptr addrspace(1) %next
  ret void
}

define amdgpu_kernel void @masked(ptr addrspace(1) %flag, ptr addrspace(1) %data, ptr addrspace(1) %out) {
  %first = load i16, ptr addrspace(1) %data
  store i16 %first, ptr addrspace(1) %out
  %seen = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
  %second = load i16, ptr addrspace(1) %data
  %none = and i16 %second, 0
  %next = getelementptr i16, ptr addrspace(1) %out, i32 1
  store i16 %none, ptr addrspace(1) %next
  ret void
}
