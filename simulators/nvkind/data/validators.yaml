# How AICR's own nightly run gets a checkout's validators into kind. Paths are from the checkout's root.
sources: validators
scripts:
  - .github/actions/aicr-build/build-cli.sh
  - .github/actions/aicr-build/build-snapshot-agent.sh
  - .github/actions/aicr-build/build-validator-images.sh
# The file and the key that name the base of the agent's image.
settings: .settings.yaml
agentBase: snapshot_agent_base_image
built: {agent: "ko.local:smoke-test", registry: ko.local, tag: latest}
neverPulled: [ko.local/*, "ko.local:*", kind.local/*]
# aicr's default, less its tag.
publishedAgent: ghcr.io/nvidia/aicr

# The flags of `aicr validate` that a scenario may replace, and those that it may not give.
flags: {require-gpu: true, timeout: 10m, toleration: "*"}
ownFlags: [recipe, r, output, o, namespace, "n", kubeconfig, k, phase, data, image, no-cluster]
