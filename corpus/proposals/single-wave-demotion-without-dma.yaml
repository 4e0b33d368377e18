format: 1
description: "LLVM #224065. In a kernel of one wave that has no DMA, workgroup scope
  becomes wavefront scope."
extends: sound

legalizer:
  single-wave-demotion:
    when: {single-wave: true, function: kernel, has-dma: false,
           scope: workgroup, ordering: acquire..seq_cst}
    scope: wavefront
