; Loads that are dead, though something uses them. None has been merged with another.
target triple = "amdgcn-amd-amdpal"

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

; The one flat load, which has lost its label, is not the dead load from LDS.
define amdgpu_gfx <2 x half> @dead_in_lds(ptr addrspace(3) inreg %tile, ptr addrspace(1) inreg %data) {
  %dead = load <2 x i32>, ptr addrspace(3) %tile, align 4
  %at = getelementptr i16, ptr addrspace(1) %data, i32 4
  %half = load i16, ptr addrspace(1) %at
  %halves = insertelement <2 x i16> zeroinitializer, i16 %half, i32 1
  %word = bitcast <2 x i16> %halves to i32
  %words = insertelement <2 x i32> %dead, i32 %word, i32 1
  fence syncscope("agent-one-as") acq_rel
  %live = extractelement <2 x i32> %words, i32 1
  %result = bitcast i32 %live to <2 x half>
  ret <2 x half> %result
}
