format: 1
description: "LLVM #199489. An atomic or a fence with the tag av(none) keeps its waits
  and its own cache bits, and loses its write-backs and invalidates."
extends: sound

legalizer:
  av-none:
    when: {av-none: true}
    overrides:
      - gfx*-agent-writeback
      - gfx*-system-writeback
      - gfx6-invalidate
      - gfx7-invalidate
      - gfx*-invalidate-l?
      - gfx942-*-invalidate
      - gfx12-*-invalidate
