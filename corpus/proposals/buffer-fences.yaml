format: 1
description: An atomic through a buffer pointer becomes a release fence, an access
  with no ordering or scope, and an acquire fence.
extends: sound

select:
  buffer-atomic:
    when: {pointer: buffer, ordering: unordered..seq_cst}
    before:
      - when: {any: [{releases: true}, {ordering: seq_cst}]}
        steps: fence release
    becomes: plain
    after:
      - when: {any: [{acquires: true}, {ordering: seq_cst}]}
        steps: fence acquire
