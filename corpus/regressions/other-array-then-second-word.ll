; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx90a -o - %s
; A store to another array comes first, which only its variable tells apart.
target triple = "amdgcn-amd-amdpal"
declare void @llvm.amdgcn.global.load.lds(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)
@tile9 = internal addrspace(3) global [512 x i32] undef, align 16
@tile4 = internal addrspace(3) global [512 x i32] undef, align 16
define amdgpu_cs <2 x half> @test(i32 %lane, ptr addrspace(1) inreg %global1) {
b0:
  %v18 = getelementptr i32, ptr addrspace(3) @tile4, i32 %lane
  store i32 0, ptr addrspace(3) %v18, align 4, !alias.scope !34
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %global1, ptr addrspace(3) @tile9, i32 2, i32 0, i32 0), !alias.scope !49
  %v25 = getelementptr i32, ptr addrspace(3) @tile9, i32 2
  store i32 %lane, ptr addrspace(3) %v25, align 4, !noalias !50
  ret <2 x half> zeroinitializer
}
!11 = distinct !{!11}
!21 = distinct !{!21, !11}
!24 = distinct !{!24, !11}
!27 = distinct !{!27, !11}
!30 = distinct !{!30, !11}
!33 = distinct !{!33, !11}
!36 = distinct !{!36, !11}
!39 = distinct !{!39, !11}
!42 = distinct !{!42, !11}
!45 = distinct !{!45, !11}
!48 = distinct !{!48, !11}
!51 = distinct !{!51, !11}
!49 = !{!48}
!50 = !{!21, !24, !27, !30, !33, !36, !39, !42, !45, !51}
!34 = !{!33}
