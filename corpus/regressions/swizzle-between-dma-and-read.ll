; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -o - %s
; ds_swizzle touches no LDS, so no wait before it hides the fault.
target triple = "amdgcn-amd-amdhsa"
declare void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8), ptr addrspace(3), i32, i32, i32, i32, i32)
declare i32 @llvm.amdgcn.ds.swizzle(i32, i32)
declare float @llvm.amdgcn.image.msaa.load.x.2dmsaa.f32.i32(i32, i32, i32, i32, <8 x i32>, i32, i32)
define float @test(i32 %lane, ptr addrspace(8) %resource, ptr addrspace(3) %tile0, ptr addrspace(3) %tile1, <8 x i32> %image) {
b0:
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %resource, ptr addrspace(3) %tile0, i32 4, i32 0, i32 0, i32 0, i32 0)
  %v7 = call i32 @llvm.amdgcn.ds.swizzle(i32 0, i32 31)
  %v8 = bitcast i32 %v7 to <2 x i16>
  %v9 = extractelement <2 x i16> %v8, i32 1
  %v15 = insertelement <2 x i16> zeroinitializer, i16 %v9, i32 0
  %v16 = bitcast <2 x i16> %v15 to i32
  %v18 = getelementptr i16, ptr addrspace(3) %tile1, i32 %v16
  %v19 = load i16, ptr addrspace(3) %v18, align 2, !tbaa !5
  %v22 = insertelement <2 x i16> zeroinitializer, i16 %v19, i32 0
  %v23 = extractelement <2 x i16> %v22, i32 0
  %v24 = sext i16 %v23 to i32
  %v25 = call float @llvm.amdgcn.image.msaa.load.x.2dmsaa.f32.i32(i32 1, i32 %lane, i32 %v24, i32 %lane, <8 x i32> %image, i32 0, i32 0)
  %v26 = bitcast float %v25 to <2 x i16>
  %v27 = extractelement <2 x i16> %v26, i32 1
  %v32 = insertelement <2 x i16> zeroinitializer, i16 %v27, i32 1
  %v33 = bitcast <2 x i16> %v32 to float
  ret float %v33
}
!0 = !{!"Simple C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!5 = !{!2, !2, i64 0}

