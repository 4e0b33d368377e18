format: 1
description: "LLVM before #168852. Only a read-modify-write waits for xcnt."
extends: sound

legalizer:
  xcnt-rmw-only:
    when: {not: {operation: [atomicrmw, cmpxchg]}}
    overrides: gfx1250-no-replay
