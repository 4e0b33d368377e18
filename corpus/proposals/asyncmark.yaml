format: 1
description: "LLVM #180467 with #213144. A wait for marks retires each asynchronous
  copy from before any mark that it removes."
extends: sound

waitcnt:
  rules:
    wait-asyncmark:
      when: {operation: wait-asyncmark}
      leaves: marked # in place of the engine's own wait
      before: retire marked
