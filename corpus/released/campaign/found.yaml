format: 1
known:
  - cause: 'scope:store with buffer, ...'
    targets: [gfx942]
    test: 'merged/scope-store-buffer-983393/min.litmus'
  - cause: 'scope:load with buffer, ...'
    targets: [gfx942]
    test: 'findings/scope-load-buffer-2e280e/min.litmus'
