# Copy to .github/workflows/ in the repository that holds the recipe tree, and set the variable HARNESS_REPOSITORY to
# the owner/name of aicr-harness. The runner needs the host set-up in docs/gpu.md and the packages in ci/packages.txt.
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
    timeout-minutes: 180
    strategy:
      fail-fast: false
      max-parallel: 1
      matrix:
        scenario: ${{ fromJSON(inputs.scenario && format('[{0}]', toJSON(inputs.scenario)) || '["h100-training", "h100-inference"]') }}
    env:
      SCENARIO: ${{ matrix.scenario }}
    steps:
      - uses: actions/checkout@v4
        with:
          path: tree
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.HARNESS_REPOSITORY }}
          path: harness
          persist-credentials: false
      - name: Build the harness
        run: touch "$RUNNER_TEMP/started" && make -C harness
      # The history stays on the runner, since baselines compare a machine with itself.
      - name: Qualify
        run: exec harness/build/aicr-harness gpu run --recipes tree --results "$HOME/gpu-results" -- "$SCENARIO"
      - name: Collect the evidence
        if: always()
        run: |
          rm -rf evidence && mkdir evidence
          find "$HOME/gpu-results/runs" -mindepth 1 -maxdepth 1 -newer "$RUNNER_TEMP/started" -exec mv -t evidence {} +
          {
            find evidence -name result.txt -exec cat {} +
            echo
            harness/build/aicr-harness gpu history --results "$HOME/gpu-results" --last 14 -- "$SCENARIO"
          } | sed 's/^/    /' >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: gpu-evidence-${{ strategy.job-index }}
          path: evidence
      # A cancelled job is killed within seconds, which may cut the teardown short.
      - name: Delete the cluster of a cancelled run
        if: cancelled()
        run: |
          for run in evidence/*/; do
            KUBECONFIG="$RUNNER_TEMP/kubeconfig" kind delete cluster --name "aicr-harness-$(basename "${run##*-}")"
          done
