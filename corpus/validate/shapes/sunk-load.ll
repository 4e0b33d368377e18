; Code that only seems to have changed places.
target triple = "amdgcn-amd-amdhsa"

; Only one arm uses the load, and llc lays the other out before it.
define amdgpu_kernel void @other_arm_releases(ptr addrspace(1) %flag, ptr addrspace(1) %data, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %value = load i16, ptr addrspace(1) %data, align 2
  %is_first = icmp eq i32 %lane, 0
  br i1 %is_first, label %keep, label %publish
keep:
  store i16 %value, ptr addrspace(1) %out
  ret void
publish:
  store atomic i32 %lane, ptr addrspace(1) %flag syncscope("agent") release, align 4
  ret void
}

; No callee can write what a noalias argument reaches, so the load may follow the call.
define i32 @callee_cannot_reach(i32 %lane, ptr addrspace(3) noalias %tile, ptr %callee) {
entry:
  %word = getelementptr i32, ptr addrspace(3) %tile, i32 %lane
  %value = load i32, ptr addrspace(3) %word
  call void %callee()
  ret i32 %value
}

; The two loops become one, and the DMA gets a waterfall. The store has left neither.
define void @merged_loops(ptr addrspace(8) %resource, ptr addrspace(3) %tile, ptr addrspace(1) %out) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %resource, ptr addrspace(3) %tile, i32 4, i32 0, i32 0, i32 0, i32 0)
  store i8 0, ptr addrspace(1) %out
  %status = call i32 @llvm.amdgcn.s.getreg(i32 6146)
  %busy = icmp sgt i32 %status, 7
  br i1 %busy, label %inner, label %outer
}

; Nothing writes what a noalias readonly argument reaches, so its load may leave the loop.
define void @read_only_hoisted(ptr addrspace(1) noalias readonly %scale, ptr addrspace(1) %count) {
entry:
  br label %again
again:
  %step = load i32, ptr addrspace(1) %scale
  %old = atomicrmw add ptr addrspace(1) %count, i32 %step syncscope("agent") acquire
  br label %again
}

; Only the last trip's load is used, and no release follows that one.
define amdgpu_kernel void @last_trip(ptr addrspace(3) %tile, ptr addrspace(1) %flag, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %head
head:
  %value = load i32, ptr addrspace(3) %tile
  %more = icmp sgt i32 %lane, 7
  br i1 %more, label %publish, label %done
publish:
  %old = atomicrmw xchg ptr addrspace(1) %flag, i32 %lane syncscope("agent") release
  br label %head
done:
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; The fence orders one trip's first load before the next trip's second, and not this trip's.
define amdgpu_kernel void @same_trip(ptr addrspace(1) %flag, ptr addrspace(1) noalias %data, ptr addrspace(1) noalias %out) {
entry:
  br label %head
head:
  %set = load volatile i16, ptr addrspace(1) %flag
  %value = load i16, ptr addrspace(1) %data
  fence syncscope("workgroup") acquire
  br i1 false, label %head, label %done
done:
  store i16 %value, ptr addrspace(1) %out
  ret void
}
