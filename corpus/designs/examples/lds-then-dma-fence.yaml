format: 1
description: "LLVM #220288. A release of any scope orders LDS accesses before a later
  DMA. It matters under --assume dma-after-lds=any-release."
extends: sound

pseudos:
  LDS_BEFORE_DMA:
    becomes: retire lds
    until: {operation: [dma, async-dma]}

legalizer:
  lds-then-dma-fence:
    when: {has-dma: true, releases: true, orders: local,
           scope: singlethread..wavefront}
    after: LDS_BEFORE_DMA
