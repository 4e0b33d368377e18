; One function for each kind of obligation that needs no fence of global memory.
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x i32] poison

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()

define amdgpu_kernel void @exchange_in_lds(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  store i32 %id, ptr addrspace(3) %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %value = load i32, ptr addrspace(3) @tile
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @exchange_in_memory(ptr addrspace(1) %data, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(1) %data, i32 %id
  store i32 %id, ptr addrspace(1) %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %far = getelementptr i32, ptr addrspace(1) %mine, i32 64
  %value = load i32, ptr addrspace(1) %far
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @volatile_pair(ptr addrspace(1) %first, ptr addrspace(1) %second) {
  store volatile i32 1, ptr addrspace(1) %first
  store volatile i32 2, ptr addrspace(1) %second
  ret void
}

define amdgpu_kernel void @counter(ptr addrspace(1) %count) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(1) %count, i32 %id
  %old = atomicrmw add ptr addrspace(1) %mine, i32 1 monotonic
  ret void
}

define amdgpu_kernel void @poll(ptr addrspace(1) %flag) {
entry:
  br label %spin
spin:
  %seen = load atomic i32, ptr addrspace(1) %flag syncscope("agent") monotonic, align 4
  %up = icmp ne i32 %seen, 0
  br i1 %up, label %done, label %spin
done:
  ret void
}

define amdgpu_kernel void @buffer_release(ptr addrspace(8) %descriptor, ptr addrspace(1) %flag) {
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 1, ptr addrspace(8) %descriptor, i32 0, i32 0, i32 0)
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") release, align 4
  ret void
}

define amdgpu_kernel void @flat_release(ptr %data, ptr %flag) {
  %target = load ptr, ptr %data
  store i32 1, ptr %target
  store atomic i32 1, ptr %flag syncscope("agent") release, align 4
  ret void
}

define amdgpu_kernel void @hidden_store(ptr addrspace(1) %data, ptr addrspace(1) %flag) {
  call void asm sideeffect "v_wholly_new_op $0", "v"(ptr addrspace(1) %data)
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") release, align 4
  ret void
}
