format: 1
description: "LLVM #160501, a rival of #161638. In CU mode it is the barrier that
  waits for vector accesses."
extends: cu-release-no-wait.yaml

waitcnt:
  rules:
    barrier-drains-in-cu-mode:
      when: {family: gfx10..gfx12, mode: cu, operation: barrier}
      before: retire load store sample bvh
