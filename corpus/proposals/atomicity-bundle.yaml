format: 1
description: "LLVM #223298. A buffer atomic keeps its ordering and scope, and the
  legalizer treats it like any other atomic."
# It undoes buffer-fences, which leaves the rules of `sound`.
extends: buffer-fences

remove: [buffer-atomic]
