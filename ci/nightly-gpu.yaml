# Copy to .github/workflows/ in AICR's repository, or a fork of it. The runner needs the harness's build packages and
# the host set-up in docs/gpu.md. These repository variables are optional:
#   HARNESS_REPOSITORY, HARNESS_REF  where aicr-harness is, if it is not this owner's, and the commit to use
#   AICR_BIN                         the path of a released aicr on the runner, for a repository with only a recipe tree
name: Nightly GPU qualification

# Never on pull requests: they would run a stranger's code on the GPU host.
on:
  schedule:
    - cron: "15 0 * * *"
  workflow_dispatch:
    inputs:
      scenario:
        description: One scenario, such as driver-bump
        default: h100-training
        required: true

permissions:
  contents: read

concurrency: nightly-gpu

jobs:
  qualify:
    runs-on: [self-hosted, linux]  # add the label of your GPU runner
    timeout-minutes: 360  # above the sum of the stages' deadlines, so that the teardown runs
    strategy:
      fail-fast: false
      max-parallel: 1
      matrix:
        scenario: ${{ fromJSON(inputs.scenario && format('[{0}]', toJSON(inputs.scenario)) || '["h100-training", "h100-inference"]') }}
    env:
      SCENARIO: ${{ matrix.scenario }}
      AICR_BIN: ${{ vars.AICR_BIN || format('{0}/aicr', github.workspace) }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1  # v7.0.1
        with:
          path: tree
          persist-credentials: false
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1  # v7.0.1
        with:
          repository: ${{ vars.HARNESS_REPOSITORY || format('{0}/aicr-harness', github.repository_owner) }}
          ref: ${{ vars.HARNESS_REF }}
          token: ${{ secrets.AICR_HARNESS_TOKEN || github.token }}  # the secret reads a private copy
          path: harness
          persist-credentials: false
      - name: Build the harness
        run: touch "$RUNNER_TEMP/started" && make -C harness
      # For aicr, and for the validators that the run builds from this checkout.
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e  # v7.0.0
        if: ${{ hashFiles('tree/go.mod') != '' }}
        with:
          go-version-file: tree/go.mod
          cache: false
      - name: Build aicr
        if: ${{ !vars.AICR_BIN }}
        working-directory: tree
        run: go build -o "$AICR_BIN" ./cmd/aicr
      # The history stays on the runner, since baselines compare a machine with itself.
      - name: Qualify
        run: exec harness/build/aicr-harness gpu run --recipes tree --results "$HOME/gpu-results" -- "$SCENARIO"
      - name: Collect the evidence
        if: always()
        run: |
          mkdir "$RUNNER_TEMP/evidence"
          find "$HOME/gpu-results/runs" -mindepth 1 -maxdepth 1 -newer "$RUNNER_TEMP/started" -exec mv -t "$RUNNER_TEMP/evidence" {} +
          {
            find "$RUNNER_TEMP/evidence" -name result.txt -exec cat {} +
            echo
            harness/build/aicr-harness gpu history --results "$HOME/gpu-results" --last 14 -- "$SCENARIO"
          } | sed 's/^/    /' >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f  # v7.0.0
        if: always()
        with:
          name: gpu-evidence-${{ strategy.job-index }}
          path: ${{ runner.temp }}/evidence
      # A cancelled job is killed within seconds, which may cut the teardown short.
      - name: Delete the cluster of a cancelled run
        if: cancelled()
        run: |
          for run in "$RUNNER_TEMP"/evidence/*/; do
            KUBECONFIG="$RUNNER_TEMP/kubeconfig" kind delete cluster --name "aicr-harness-$(basename "${run##*-}")"
          done
