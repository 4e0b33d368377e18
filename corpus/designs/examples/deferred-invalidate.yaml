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
        # These may hand over to another wave on this CU, which then loads.
        - {operation: [store, atomicrmw, cmpxchg], ordering: monotonic..seq_cst}
        - {operation: barrier}

legalizer:
  gfx942-agent-invalidate:
    after: DEFERRED_INV
