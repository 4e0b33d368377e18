format: 1
description: "LLVM #219991. A load that can follow an acquire is not made scalar."
extends: llvm-22

select:
  no-scalar-after-acquire:
    when: {after-acquire: true}
    overrides: scalar-load
