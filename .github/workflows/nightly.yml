# Fuzzes llc in shards each night, and fails only on a cause that
# corpus/known.yaml does not list. The work is in .github/scripts/nightly.sh.
name: Nightly fuzzing

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      seconds:
        description: Seconds for each shard
        default: "3600"

permissions:
  contents: read

concurrency: nightly-fuzzing

env:
  LLC: llc-22
  FUZZ_SECONDS: ${{ inputs.seconds || '3600' }}
  SEED: ${{ github.run_id }}

jobs:
  fuzz:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 300
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: ./run --version
      - uses: actions/cache/restore@v4
        with:
          path: nightly-corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-
      - run: >-
          .github/scripts/nightly.sh shard
          ${{ matrix.shard }}/${{ strategy.job-total }} nightly-corpus out
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: out
          overwrite: true
          retention-days: 7

  report:
    needs: fuzz
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v4
      - run: ./run --version
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: .github/scripts/nightly.sh merge nightly-corpus report shards/*
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: nightly-corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report
          overwrite: true
      # Code scanning may be off in a fork, which is no reason to fail.
      - uses: github/codeql-action/upload-sarif@v3
        if: ${{ !cancelled() }}
        continue-on-error: true
        with:
          sarif_file: report/report.sarif
          category: wavefence
