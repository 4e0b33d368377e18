; Instructions that do not touch all that the source's access does.
target triple = "amdgcn-amd-amdhsa"

; Only the seventh word is loaded, and the store does not reach it.
define amdgpu_kernel void @narrowed(ptr addrspace(1) %row, ptr addrspace(1) noalias %out) {
  %all = load <8 x i32>, ptr addrspace(1) %row, align 4
  store i64 0, ptr addrspace(1) %row
  %one = extractelement <8 x i32> %all, i32 6
  store i32 %one, ptr addrspace(1) %out
  ret void
}

; The load of %data is gone, and the scalar load without a line is that of %table.
define amdgpu_kernel void @constant_without_line(ptr addrspace(1) %data, ptr addrspace(1) noalias readonly %table, ptr addrspace(1) noalias %out) {
entry:
  br label %head
head:
  store i64 0, ptr addrspace(1) %data
  %fresh = load i64, ptr addrspace(1) %data
  %fixed = load i64, ptr addrspace(1) %table
  br i1 false, label %head, label %done
done:
  %value = select i1 false, i64 %fresh, i64 %fixed
  store i64 %value, ptr addrspace(1) %out
  ret void
}

; The store of the result is dead, so the swap need not return one.
define amdgpu_kernel void @result_overwritten(ptr addrspace(1) %flag, ptr addrspace(3) %tile) {
  %old = atomicrmw xchg ptr addrspace(1) %flag, i32 0 monotonic
  store i32 %old, ptr addrspace(3) %tile
  %same = getelementptr i32, ptr addrspace(3) %tile, i32 0
  store i32 0, ptr addrspace(3) %same
  ret void
}
