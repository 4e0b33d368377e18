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
  SHARDS: 4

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
      - uses: actions/checkout@v6
      - run: ./run --version
      - uses: actions/cache/restore@v5
        with:
          path: nightly-corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-
      - run: >-
          .github/scripts/nightly.sh shard
          "${{ matrix.shard }}/$SHARDS" nightly-corpus shards/${{ matrix.shard }}
      # Each holds its own folder, so one shard unpacks as several do.
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shards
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
      - uses: actions/checkout@v6
      - run: ./run --version
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
          path: shards
      - run: .github/scripts/nightly.sh merge nightly-corpus report shards/*
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && hashFiles('nightly-corpus/*.litmus') != '' }}
        with:
          path: nightly-corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report
          overwrite: true
      # Where code scanning is off, set the repository's variable CODE_SCANNING to "off".
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && vars.CODE_SCANNING != 'off' && hashFiles('report/report.sarif') != '' }}
        with:
          sarif_file: report/report.sarif
          category: wavefence
