; Updates that llc 22 gets wrong, each beside one that it gets right.
target triple = "amdgcn-amd-amdhsa"

; llvm-project#203033: whether a weak exchange through a buffer succeeded is lost.
define amdgpu_kernel void @weak_claim(ptr addrspace(8) %slots, ptr addrspace(1) %owner, i32 %me) {
  %slot = addrspacecast ptr addrspace(8) %slots to ptr addrspace(7)
  %tried = cmpxchg weak ptr addrspace(7) %slot, i32 0, i32 %me syncscope("workgroup") monotonic monotonic
  %claimed = extractvalue { i32, i1 } %tried, 1
  br i1 %claimed, label %record, label %done
record:
  store i32 %me, ptr addrspace(1) %owner
  br label %done
done:
  ret void
}

define amdgpu_kernel void @strong_claim(ptr addrspace(8) %slots, ptr addrspace(1) %owner, i32 %me) {
  %slot = addrspacecast ptr addrspace(8) %slots to ptr addrspace(7)
  %tried = cmpxchg ptr addrspace(7) %slot, i32 0, i32 %me syncscope("workgroup") monotonic monotonic
  %claimed = extractvalue { i32, i1 } %tried, 1
  br i1 %claimed, label %record, label %done
record:
  store i32 %me, ptr addrspace(1) %owner
  br label %done
done:
  ret void
}

; llvm-project#223927: the atomic optimizer makes one access of all the lanes'.
define amdgpu_kernel void @volatile_bell(ptr addrspace(1) %bell) {
  %rung = atomicrmw volatile add ptr addrspace(1) %bell, i32 1 syncscope("agent") monotonic
  ret void
}

define amdgpu_kernel void @plain_bell(ptr addrspace(1) %bell, ptr addrspace(1) %flag) {
  %rung = atomicrmw add ptr addrspace(1) %bell, i32 1 syncscope("agent") monotonic
  %set = atomicrmw volatile xchg ptr addrspace(1) %flag, i32 1 syncscope("agent") monotonic
  ret void
}

; The store of the result is dead, so the update need return nothing.
define amdgpu_kernel void @overwritten_result(ptr addrspace(1) %count, ptr addrspace(1) %out) {
  %old = atomicrmw udec_wrap ptr addrspace(1) %count, i32 9 syncscope("agent") monotonic
  store i32 %old, ptr addrspace(1) %out
  store i32 0, ptr addrspace(1) %out
  ret void
}
