format: 1
description: "LLVM #187673, reverted by #208280. In a workgroup of one wave, workgroup
  scope becomes wavefront scope."
extends: sound

legalizer:
  single-wave-demotion:
    when: {single-wave: true, scope: workgroup, ordering: acquire..seq_cst}
    scope: wavefront
