; IR that has debug information of its own, and a definition over several lines.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @publish( ; a comment within
    ptr addrspace(1) %data,
    ptr addrspace(1) %flag) #0 !dbg !4 {
  store i32 1, ptr addrspace(1) %data, !dbg !7
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") release, align 4, !dbg !8
  ret void, !dbg !8
}

attributes #0 = { "target-cpu"="gfx1100" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "publish.hip", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "publish", scope: !1, file: !1, line: 10, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{})
!7 = !DILocation(line: 11, column: 3, scope: !4)
!8 = !DILocation(line: 12, column: 3, scope: !4)
