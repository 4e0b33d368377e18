format: 1
description: "LLVM #220357. A soft wait stays until the back edge has been seen."
extends: llvm-22

waitcnt:
  soft-waits: {consumed: fixed-point}
