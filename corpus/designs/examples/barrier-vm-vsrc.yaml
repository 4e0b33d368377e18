format: 1
description: "LLVM #155370. In CU mode a barrier waits only until vector accesses have
  read their registers."
extends: cu-release-no-wait.yaml

legalizer:
  barrier-vm-vsrc:
    when: {family: gfx10..gfx12, mode: cu, operation: barrier}
    before: wait-alu vm_vsrc(0)
