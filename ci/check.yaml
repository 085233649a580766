# Judges each change to this repository's recipes, and fails only on what the change brings. Make `check` a required
# status check: it gives a result for every pull request, also one from a fork or one that touches no recipe.
#
# Two secrets are optional. AICR_HARNESS_TOKEN reads a private copy of the harness. AICR_HARNESS_PUSH_TOKEN pushes
# refreshed goldens so that the checks run again, which they do not after a push with the workflow's own token.
name: aicr-harness
on:
  pull_request: {}
  merge_group: {}
  # Pull requests can use the caches of the default branch alone.
  push:
    branches: [main]
  workflow_call:
    inputs:
      harness-repository:
        description: The OWNER/NAME of aicr-harness on GitHub
        type: string
      harness-ref:
        description: Its commit
        type: string
      build-aicr:
        description: A command that writes this checkout's aicr to "$AICR_BIN"
        type: string
      tree:
        description: Flags that name the tree, such as --data layer
        type: string
    secrets:
      AICR_HARNESS_TOKEN:
        required: false
      AICR_HARNESS_PUSH_TOKEN:
        required: false
permissions:
  contents: read
defaults:
  run:
    shell: bash
# The defaults stand after each `||`. Name your copy of the harness here.
env:
  HARNESS_REPOSITORY: ${{ inputs.harness-repository || format('{0}/aicr-harness', github.repository_owner) }}
  HARNESS_REF: ${{ inputs.harness-ref || 'HARNESS_COMMIT' }}
  BUILD_AICR: ${{ inputs.build-aicr || 'go build -trimpath -buildvcs=false -o "$AICR_BIN" ./cmd/aicr' }}
  TREE: ${{ inputs.tree || '' }}
  # The harness's own versions of Helm and the control plane, whatever the runner has.
  AICR_HARNESS_PINNED_TOOLS: "1"
jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    outputs:
      refreshed: ${{ steps.goldens.outputs.refreshed }}
    steps:
      # A pull request is checked out merged, so its base is the first parent.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1  # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: See what changes
        id: change
        env:
          BEFORE: ${{ github.event.merge_group.base_sha || (github.event_name == 'push' && github.event.before) || '' }}
        run: |
          base=$(git rev-parse --verify --quiet "${BEFORE:-HEAD^1}^{commit}" || git rev-parse --verify HEAD^1)
          echo "BASE=$base" >>"$GITHUB_ENV"
          prose=(':(exclude)*.md' ':(exclude)docs')
          if git grep --quiet 'catalog:' -- '*aicr-harness.yaml' ':(exclude).github'; then prose=(); fi
          if git diff --quiet "$base" HEAD -- . "${prose[@]}"; then
            echo '## check passed: only documents change, so no recipe is reached' >>"$GITHUB_STEP_SUMMARY"
          else
            echo concerns=true >>"$GITHUB_OUTPUT"
          fi

      - if: steps.change.outputs.concerns
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1  # v7.0.1
        id: harness
        with:
          repository: ${{ env.HARNESS_REPOSITORY }}
          ref: ${{ env.HARNESS_REF }}
          token: ${{ secrets.AICR_HARNESS_TOKEN || github.token }}
          path: .aicr-harness
          persist-credentials: false
      - if: steps.change.outputs.concerns
        uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476  # v3.0.0
      - name: Restore the harness and its tools
        if: steps.change.outputs.concerns
        id: tools
        uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae  # v5.0.5
        with:
          path: |
            ~/aicr-harness
            ~/.cache/aicr-harness/tools
          key: aicr-harness-tools-${{ runner.arch }}-${{ steps.harness.outputs.commit }}
      - name: Build the harness and install its tools
        id: build
        if: steps.change.outputs.concerns && steps.tools.outputs.cache-hit != 'true'
        run: |
          sudo .aicr-harness/ci/install-packages.sh build package
          make -C .aicr-harness package
          mkdir -p ~/aicr-harness
          tar -xf .aicr-harness/build/aicr-harness-*.tar.gz -C ~/aicr-harness
          ~/aicr-harness/bin/aicr-harness doctor --install
      - if: steps.build.outcome == 'success'
        uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae  # v5.0.5
        with:
          path: |
            ~/aicr-harness
            ~/.cache/aicr-harness/tools
          key: ${{ steps.tools.outputs.cache-primary-key }}
      - name: Put the harness on PATH
        if: steps.change.outputs.concerns
        run: |
          rm -rf .aicr-harness
          echo "$HOME/aicr-harness/bin" >>"$GITHUB_PATH"

      - if: steps.change.outputs.concerns && hashFiles('go.mod') != ''
        uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e  # v7.0.0
        with:
          go-version-file: go.mod
      - name: Build this checkout's aicr
        if: steps.change.outputs.concerns && (inputs.build-aicr || hashFiles('cmd/aicr/*.go') != '')
        run: |
          export AICR_BIN=$RUNNER_TEMP/aicr
          bash -euc "$BUILD_AICR"
          echo "AICR_BIN=$AICR_BIN" >>"$GITHUB_ENV"

      # Each result is stored under all that it rests on, so an old or missing cache costs time and nothing else.
      - name: Restore earlier evidence
        if: steps.change.outputs.concerns
        id: evidence
        uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae  # v5.0.5
        with:
          path: |
            ~/.cache/aicr-harness/*
            !~/.cache/aicr-harness/tools
            !~/.cache/aicr-harness/images
          key: aicr-harness-evidence-${{ github.sha }}
          restore-keys: aicr-harness-evidence-
      - name: Refresh the goldens of Renovate's branch
        id: goldens
        if: >-
          steps.change.outputs.concerns && hashFiles('**/golden/queries.golden.yaml') != '' &&
          startsWith(github.head_ref, 'renovate/') && github.event.pull_request.head.repo.full_name == github.repository
        run: |
          xargs aicr-harness golden update <<<"$TREE"
          git add --all -- '*.golden.yaml'
          git diff --cached -- '*.golden.yaml' >"$RUNNER_TEMP/goldens.patch"
          if [[ -s $RUNNER_TEMP/goldens.patch ]]; then echo refreshed=true >>"$GITHUB_OUTPUT"; fi
      - if: steps.goldens.outputs.refreshed
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f  # v7.0.0
        with:
          name: goldens
          path: ${{ runner.temp }}/goldens.patch
      # Without this, a bump is judged by the operators' models alone.
      - name: Allow the sandbox in which real controllers run
        if: steps.change.outputs.concerns
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 || true
      - name: Check
        id: check
        if: steps.change.outputs.concerns
        run: xargs aicr-harness check "$BASE" --format github --markdown "$GITHUB_STEP_SUMMARY" <<<"$TREE"

      - if: ${{ !cancelled() && steps.check.outcome != 'skipped' }}
        run: aicr-harness cache prune --older-than 7
      - if: ${{ !cancelled() && steps.check.outcome != 'skipped' && steps.evidence.outputs.cache-hit != 'true' }}
        uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae  # v5.0.5
        with:
          path: |
            ~/.cache/aicr-harness/*
            !~/.cache/aicr-harness/tools
            !~/.cache/aicr-harness/images
          key: ${{ steps.evidence.outputs.cache-primary-key }}

  # Only this job may write, and it runs nothing of the branch's.
  push-goldens:
    needs: check
    if: ${{ !cancelled() && needs.check.outputs.refreshed }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      actions: read
      contents: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1  # v7.0.1
        with:
          ref: ${{ github.head_ref }}
          token: ${{ secrets.AICR_HARNESS_PUSH_TOKEN || github.token }}
      - name: Fetch the patch
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh run download "$GITHUB_RUN_ID" --name goldens --dir "$RUNNER_TEMP"
      - name: Push it
        run: |
          git apply --index --3way --include='*.golden.yaml' "$RUNNER_TEMP/goldens.patch"
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --signoff --message 'chore: refresh the goldens'
          git push
