format: 1
description: "LLVM #170319, with the strongest counts. In expert scheduling mode the
  hardware does not guard VGPRs between the vector ALU and memory instructions."
extends: sound

waitcnt:
  rules:
    expert-mode:
      at: entry
      when: {family: gfx12..gfx1250}
      after: scheduling-mode 2
    normal-mode-across-calls:
      when: {family: gfx12..gfx1250, operation: [call, return]}
      before: [wait-alu va_vdst(0), scheduling-mode 0]
      after: {when: {operation: call}, steps: scheduling-mode 2}
    alu-results:
      when: {family: gfx12..gfx1250, instruction: buffer..ds}
      before: wait-alu va_vdst(0)
    memory-sources:
      when: {family: gfx12..gfx1250, instruction: buffer..ds}
      after: wait-alu vm_vsrc(0)
