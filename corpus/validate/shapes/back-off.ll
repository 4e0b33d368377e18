; A store is in flight at a barrier, and no fence asks for a wait.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @store_then_meet(ptr addrspace(1) %to) {
  store i32 1, ptr addrspace(1) %to
  call void @llvm.amdgcn.s.barrier()
  ret void
}
