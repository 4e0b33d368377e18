format: 1
description: A release writes back only if one of the wave's stores is in flight. This
  is unsound, since a store that has completed may still be dirty in the cache.
extends: sound

pseudos:
  WRITEBACK_IF_BUSY:
    becomes:
      - {in-flight: store, steps: buffer_wbl2 sc1}

legalizer:
  gfx942-agent-writeback:
    before: WRITEBACK_IF_BUSY
