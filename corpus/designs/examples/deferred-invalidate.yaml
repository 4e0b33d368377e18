format: 1
description: An agent acquire's invalidate waits for the first instruction that needs
  it, and is dropped if there is none.
extends: sound

pseudos:
  DEFERRED_INV:
    becomes: buffer_inv sc1
    until:
      any:
        - {operation: [load, dma], accesses: global}
        # Another wave on this CU may be the one that loads.
        - {releases: true}

legalizer:
  gfx942-agent-invalidate:
    after: DEFERRED_INV
