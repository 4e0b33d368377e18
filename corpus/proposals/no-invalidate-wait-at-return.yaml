format: 1
description: "LLVM #169647. A return does not wait for an invalidate alone, which
  writes no register."
extends: sound

waitcnt:
  rules:
    return-leaves-invalidate:
      when: {operation: return}
      leaves: invalidate
