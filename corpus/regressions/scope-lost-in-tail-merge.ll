; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx700 -o - %s
; The two arms end alike, and the load that is kept has the narrower scope.
target triple = "amdgcn-amd-amdpal"
define amdgpu_cs <2 x half> @test(i32 inreg %near, i32 %lane, ptr addrspace(1) inreg %flags, ptr addrspace(1) inreg %out) {
entry:
  %flag = getelementptr i32, ptr addrspace(1) %flags, i32 %lane
  %first = load atomic i32, ptr addrspace(1) %flag syncscope("agent") monotonic, align 4
  %is_far = icmp eq i32 %near, 0
  br i1 %is_far, label %wide, label %narrow
wide:
  %seen = load atomic i32, ptr addrspace(1) %flag monotonic, align 4
  store i32 %seen, ptr addrspace(1) %out
  ret <2 x half> zeroinitializer
narrow:
  %cached = load atomic i32, ptr addrspace(1) %flag syncscope("wavefront") monotonic, align 4
  store i32 %cached, ptr addrspace(1) %out
  ret <2 x half> zeroinitializer
}
