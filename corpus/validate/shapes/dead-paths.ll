; Each has a path that cannot be taken, which llc removes.
target triple = "amdgcn-amd-amdhsa"

; The store of %a never comes round to that of %b, so it leaves the outer loop.
define void @store_leaves_loop(i32 %x, i32 inreg %which, ptr addrspace(1) %a, ptr addrspace(1) %b) {
entry:
  br label %head
head:
  %big = icmp sgt i32 %x, 7
  br i1 %big, label %choose, label %done
choose:
  %first = icmp eq i32 %which, 0
  br i1 %first, label %spin, label %other
spin:
  store volatile i32 0, ptr addrspace(1) %a
  %still_big = icmp sgt i32 %x, 7
  br i1 %still_big, label %spin, label %head
other:
  store volatile i32 0, ptr addrspace(1) %b
  br label %head
done:
  ret void
}

; The narrowed load has no label, and is not the volatile one.
define void @dead_volatile(i32 %x, ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %out) {
entry:
  %big = icmp sgt i32 %x, 7
  br i1 %big, label %again, label %done
again:
  %still_big = icmp sgt i32 %x, 7
  br i1 %still_big, label %plain, label %dead
plain:
  %wide = load i64, ptr addrspace(1) %a
  %halves = bitcast i64 %wide to <2 x i32>
  %high = extractelement <2 x i32> %halves, i32 1
  store i32 %high, ptr addrspace(1) %out
  br label %done
dead:
  %unused = load volatile i64, ptr addrspace(1) %b, align 4
  br label %done
done:
  ret void
}

; The load that opens the update's loop is not the atomic one.
define void @dead_atomic(ptr %a, ptr %b) {
entry:
  %old = atomicrmw uinc_wrap ptr %a, i32 0 syncscope("wavefront") monotonic
  br i1 false, label %dead, label %done
dead:
  %unused = load atomic i32, ptr %b syncscope("agent") monotonic, align 4
  br label %done
done:
  ret void
}

; The loop never ends, so the barrier never follows its store.
define void @endless_arm(i32 %x, ptr addrspace(3) %a) {
entry:
  %big = icmp sgt i32 %x, 7
  br i1 %big, label %spin, label %meet
spin:
  store atomic i32 %x, ptr addrspace(3) %a syncscope("wavefront") monotonic, align 4
  %still_big = icmp sgt i32 %x, 7
  br i1 %still_big, label %spin, label %meet
meet:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  ret void
}

; The last load is gone because it never runs, and has not taken the first one's value.
define void @dead_reload(ptr addrspace(1) %data, ptr addrspace(1) %flag) {
entry:
  %old = load atomic i32, ptr addrspace(1) %data syncscope("workgroup") monotonic, align 4
  %set = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
  br i1 true, label %done, label %dead
dead:
  %new = load atomic i32, ptr addrspace(1) %data syncscope("wavefront") monotonic, align 4
  br label %done
done:
  ret void
}

; The arm that cannot run has the only second atomic load, and a load like the other arm's.
define amdgpu_kernel void @atomic_in_dead_arm(ptr %flag, ptr addrspace(1) %data, ptr addrspace(1) %out) {
  %first = load atomic i32, ptr %flag syncscope("workgroup") monotonic, align 4
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br i1 false, label %dead, label %live
dead:
  %wide = load <3 x i32>, ptr addrspace(1) %data, align 4
  %one = extractelement <3 x i32> %wide, i32 0
  %second = load atomic i32, ptr %flag syncscope("workgroup") monotonic, align 4
  br label %join
live:
  %wide2 = load <3 x i32>, ptr addrspace(1) %data, align 4
  %other = extractelement <3 x i32> %wide2, i32 0
  br label %join
join:
  %value = phi i32 [ %one, %dead ], [ %other, %live ]
  store i32 %value, ptr addrspace(1) %out
  ret void
}
