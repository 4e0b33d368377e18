format: 1
description: "LLVM #177620. Of adjacent read-modify-writes, only the first waits for
  xcnt."
extends: sound

legalizer:
  rmw-in-a-run:
    when:
      family: gfx1250
      any: &rmw
        - {operation: [atomicrmw, cmpxchg], accesses: global,
           not: {scope: singlethread..workgroup}}
      previous: {any: *rmw}
    overrides: gfx1250-no-replay
