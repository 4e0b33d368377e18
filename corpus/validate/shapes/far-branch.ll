; With -amdgpu-s-branch-bits=5, the skip over the arm that waits becomes a jump by a distance.
target triple = "amdgcn-amd-amdhsa"

define i32 @wait_in_far_arm(i32 %lane, ptr addrspace(1) %data, ptr addrspace(1) %out) {
  %high = icmp sgt i32 %lane, 7
  store i32 %lane, ptr addrspace(1) %out
  br i1 %high, label %waits, label %join
waits:
  call void @llvm.amdgcn.s.waitcnt(i32 0)
  store i32 0, ptr addrspace(1) %data
  call void asm sideeffect "s_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0", ""()
  call void asm sideeffect "s_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0", ""()
  br label %join
join:
  ret i32 0
}
