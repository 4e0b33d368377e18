; Releases and acquires among branches, loops and calls.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @elsewhere()

define amdgpu_kernel void @divergent_arms(ptr addrspace(1) %data, ptr addrspace(1) %flag) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(1) %data, i32 %id
  store i32 1, ptr addrspace(1) %mine
  %first = icmp eq i32 %id, 0
  br i1 %first, label %narrow, label %wide
narrow:
  fence syncscope("agent") release
  br label %publish
wide:
  fence release
  br label %publish
publish:
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") monotonic, align 4
  ret void
}

define amdgpu_kernel void @fence_on_one_path(ptr addrspace(1) %data, ptr addrspace(1) %flag, i32 %last) {
  store i32 1, ptr addrspace(1) %data
  %is_last = icmp ne i32 %last, 0
  br i1 %is_last, label %fenced, label %publish
fenced:
  fence syncscope("agent") release
  br label %publish
publish:
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") monotonic, align 4
  ret void
}

define amdgpu_kernel void @store_in_last_trip(ptr addrspace(1) %data, ptr addrspace(1) %flag, i32 %trips) {
entry:
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  store atomic i32 %trip, ptr addrspace(1) %flag syncscope("agent") release, align 4
  %slot = getelementptr i32, ptr addrspace(1) %data, i32 %trip
  store i32 %trip, ptr addrspace(1) %slot
  %next = add i32 %trip, 1
  %more = icmp ult i32 %next, %trips
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @release_for_caller() {
  fence syncscope("agent") release
  ret void
}

define void @acquire_for_caller(ptr addrspace(1) %flag) {
  %seen = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
  ret void
}

define amdgpu_kernel void @release_after_call(ptr addrspace(1) %flag) {
  call void @elsewhere()
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") release, align 4
  ret void
}

define internal void @raise(ptr addrspace(1) %flag) alwaysinline {
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") release, align 4
  ret void
}

define amdgpu_kernel void @inlined_release(ptr addrspace(1) %data, ptr addrspace(1) %flag) {
  store i32 1, ptr addrspace(1) %data
  call void @raise(ptr addrspace(1) %flag)
  ret void
}

define amdgpu_kernel void @spin_until_error(ptr addrspace(1) %data, ptr addrspace(1) %flag, ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %flag, i32 %id
  br label %spin
spin:
  %seen = load atomic i32, ptr addrspace(1) %own syncscope("agent") monotonic, align 4
  %up = icmp ne i32 %seen, 0
  br i1 %up, label %read, label %spin
read:
  fence syncscope("agent") acquire
  %slot = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %value = load i32, ptr addrspace(1) %slot
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @lone_release(ptr addrspace(1) %flag) {
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") release, align 4
  ret void
}

define amdgpu_kernel void @lone_acquire(ptr addrspace(1) %flag) {
  %old = atomicrmw add ptr addrspace(1) %flag, i32 1 syncscope("agent") acquire
  ret void
}

define amdgpu_kernel void @nothing_to_judge() {
  ret void
}
