; For -amdgpu-expert-scheduling-mode.
target triple = "amdgcn-amd-amdhsa"

; llvm-project#201619: the second load reuses the register of a factor.
define amdgpu_kernel void @reload_factor(ptr addrspace(3) %from) {
  %first = load volatile i32, ptr addrspace(3) %from
  %second = load volatile i32, ptr addrspace(3) %from
  %product = mul i32 %first, %second
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %third = load volatile i32, ptr addrspace(3) %from
  %sum = add i32 %product, %third
  store volatile i32 %sum, ptr addrspace(3) %from
  ret void
}

; A result is stored, and then its register is used again.
define amdgpu_kernel void @square(ptr addrspace(1) %to, i32 %step) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %to, i32 %lane
  %square = mul i32 %lane, %lane
  store i32 %square, ptr addrspace(1) %at
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %next = xor i32 %square, %step
  %beyond = getelementptr i32, ptr addrspace(1) %at, i32 1024
  store i32 %next, ptr addrspace(1) %beyond
  ret void
}
