; Two copies are in flight, and each read needs the older one.
target triple = "amdgcn-amd-amdhsa"
@tiles = addrspace(3) global [2 x [64 x i32]] poison
declare void @llvm.amdgcn.asyncmark()
declare void @llvm.amdgcn.wait.asyncmark(i16)

define amdgpu_kernel void @pipeline(ptr addrspace(1) %from, i32 %trips) {
entry:
  call void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1) %from, ptr addrspace(3) @tiles, i32 0, i32 0)
  call void @llvm.amdgcn.asyncmark()
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %trip, 1
  %filled = and i32 %next, 1
  %to = getelementptr [64 x i32], ptr addrspace(3) @tiles, i32 %filled
  call void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 0, i32 0)
  call void @llvm.amdgcn.asyncmark()
  call void @llvm.amdgcn.wait.asyncmark(i16 1)
  %ready = and i32 %trip, 1
  %tile = getelementptr [64 x i32], ptr addrspace(3) @tiles, i32 %ready
  %word = load i32, ptr addrspace(3) %tile
  call void asm sideeffect "; use $0", "v"(i32 %word)
  %more = icmp ult i32 %next, %trips
  br i1 %more, label %loop, label %done
done:
  ret void
}
