format: 1
description: LLVM up to 21. A DMA is awaited before the wave's own LDS access, but
  not at a release.
extends: sound

remove: [dma-at-*]
