# A GitHub Actions workflow for a repository with an AICR tree. Copy it to .github/workflows/, or run
# `aicr-harness init`. Then set the repository variable AICR_HARNESS_URL to the harness's git URL, and
# AICR_HARNESS_REF to the branch or tag to build.
name: qualify
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
defaults:
  run:
    shell: bash
env:
  AICR_HARNESS_CACHE: /tmp/aicr-harness
jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Get the harness
        id: source
        env:
          URL: ${{ vars.AICR_HARNESS_URL }}
          REF: ${{ vars.AICR_HARNESS_REF || 'main' }}
        run: |
          apt-get update && apt-get install -y git make
          git clone --depth 1 --branch "$REF" -- "$URL" harness
          echo "commit=$(git -C harness rev-parse HEAD)" >>"$GITHUB_OUTPUT"
      - uses: actions/cache@v4
        id: cache
        with:
          path: harness/build/*.deb
          key: aicr-harness-${{ steps.source.outputs.commit }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: make -C harness package
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: harness/build/*.deb

  kwok:
    needs: build
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: package
          path: /tmp/package
      - run: apt-get update && apt-get install -y /tmp/package/*.deb bzip2 curl git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: |
            /tmp/aicr-harness/tools
            /tmp/aicr-harness/charts
            /tmp/aicr-harness/renders
          key: aicr-harness-cache-${{ hashFiles('recipes/**') }}
          restore-keys: aicr-harness-cache-
      - env:
          SHARD: ${{ matrix.shard }}
        run: aicr-harness kwok test --all --lane both --shard "$SHARD/2" --junit "kwok-$SHARD.xml" --format json >"kwok-$SHARD.json"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: kwok-${{ matrix.shard }}
          path: kwok-${{ matrix.shard }}.*

  report:
    needs: kwok
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: /tmp/results
          merge-multiple: true
      - run: apt-get update && apt-get install -y /tmp/results/*.deb git
      - uses: actions/checkout@v4
      # With helm and the charts at hand, `qualify` checks the charts too.
      - uses: actions/cache/restore@v4
        with:
          path: |
            /tmp/aicr-harness/tools
            /tmp/aicr-harness/charts
            /tmp/aicr-harness/renders
          key: aicr-harness-cache-${{ hashFiles('recipes/**') }}
      - run: >-
          aicr-harness qualify --kwok-results /tmp/results/kwok-1.json --kwok-results /tmp/results/kwok-2.json
          --html report.html --junit report.xml --markdown summary.md
      - if: always()
        run: cat summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: report.*
