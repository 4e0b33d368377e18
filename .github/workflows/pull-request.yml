# Judges a pull request to LLVM against its base: it fails only for what the
# request breaks. Copy it into a fork of llvm-project, and set the repository's
# variable WAVEFENCE_REPOSITORY to OWNER/NAME. The work is in pull_request.sh.
name: AMDGPU synchronization

on:
  pull_request:
    paths:
      - llvm/lib/Target/AMDGPU/**
      - llvm/lib/CodeGen/**
      - llvm/lib/Transforms/**

permissions:
  contents: read

concurrency:
  group: wavefence-${{ github.ref }}
  cancel-in-progress: true

env:
  CCACHE_DIR: /ccache
  CCACHE_MAXSIZE: 2G
  CMAKE_C_COMPILER_LAUNCHER: ccache
  CMAKE_CXX_COMPILER_LAUNCHER: ccache
  FUZZ_SECONDS: 900
  SEED: ${{ github.event.pull_request.number }}

jobs:
  judge:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 300
    steps:
      - run: apt-get update && apt-get install -y ca-certificates ccache cmake g++ git ninja-build python3
      # This is the merge commit, whose first parent is the base.
      - uses: actions/checkout@v6
        with:
          path: llvm-project
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/checkout@v6
        with:
          repository: ${{ vars.WAVEFENCE_REPOSITORY }}
          path: wavefence
          persist-credentials: false
      - run: wavefence/run --version
      - uses: actions/cache/restore@v5
        with:
          path: /ccache
          key: llc-${{ github.sha }}
          restore-keys: llc-
      - run: wavefence/.github/scripts/pull_request.sh build llvm-project "$GITHUB_SHA^1" base/llc
      - run: wavefence/.github/scripts/pull_request.sh build llvm-project "$GITHUB_SHA" head/llc
      - uses: actions/cache/save@v5
        with:
          path: /ccache
          key: llc-${{ github.sha }}
      - run: wavefence/.github/scripts/pull_request.sh judge head/llc base/llc report
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: wavefence-report
          path: |
            report
            !report/corpus
