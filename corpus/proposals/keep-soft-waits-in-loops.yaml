format: 1
description: "LLVM #211684, a rival of #220357. Soft waits are still consumed at the
  first visit, but those in a loop are kept."
extends: sound

waitcnt:
  soft-waits:
    consumed: first-visit
    kept: {in-loop: true}
