format: 1
description: "LLVM before #154970. gfx12 waits for everything before a barrier."
extends: sound

waitcnt:
  rules:
    gfx12-barrier-drain:
      when: {family: gfx12..gfx1250, operation: barrier}
      before: retire all
