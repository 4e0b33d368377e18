format: 1
description: "LLVM before #161638. In CU mode a workgroup release does not wait for
  vector accesses."
extends: sound

legalizer:
  cu-release-no-wait:
    when: {family: gfx10..gfx12, mode: cu, scope: workgroup}
    overrides: release-wait-global
