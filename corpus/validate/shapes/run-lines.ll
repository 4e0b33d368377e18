; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -mattr=+cumode < %s | FileCheck %s
; RUN: llc -mtriple amdgcn-amd-amdhsa \
; RUN:   -mcpu=gfx900 -O0 -verify-machineinstrs -o %t %s && touch ran
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -mattr=+cumode %s -o - 2>&1 | FileCheck --check-prefix=SAME %s
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -amdgcn-skip-cache-invalidations < %s
; RUN: not llc -mtriple=amdgcn -mcpu=gfx600 < %s
; RUN: llc -mtriple=r600 -mcpu=redwood < %s
; RUN: opt -S -passes=instcombine %s | llc -mtriple=amdgcn -mcpu=gfx942
; RUN: touch ran

define amdgpu_kernel void @take(ptr addrspace(1) %flag) {
  %old = atomicrmw xchg ptr addrspace(1) %flag, i32 1 syncscope("agent") acq_rel
  ret void
}
