format: 1
description: "LLVM #180467 before #213144. A mark records only the copies since the
  mark before it, and a wait looks only at the last mark that it removes."
extends: asyncmark

waitcnt:
  rules:
    wait-asyncmark:
      before: retire last-marked
