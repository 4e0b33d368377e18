; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1250 -o - %s
; The invalidate is a scalar access, so after the join the load is trusted to
; wait for the store.
target triple = "amdgcn-amd-amdpal"
declare void @llvm.amdgcn.s.dcache.inv()
define amdgpu_cs float @test(i32 %lane, ptr inreg %flat, ptr addrspace(1) inreg %global2) {
b0:
  call void @llvm.amdgcn.s.dcache.inv()
  %v3 = atomicrmw and ptr %flat, i64 0 syncscope("agent-one-as") monotonic, align 8
  %v6 = addrspacecast ptr addrspace(1) %global2 to ptr
  %v7 = getelementptr i32, ptr %v6, i32 %lane
  %v8 = load atomic i32, ptr %v7 syncscope("agent") monotonic, align 4
  %v33 = addrspacecast ptr addrspace(1) %global2 to ptr
  %v37 = atomicrmw and ptr %v33, i64 0 syncscope("wavefront") monotonic, align 8
  ret float 0.0
}
