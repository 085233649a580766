# What this project demands beyond aicr's own rules, and which findings it accepts for now.
apiVersion: aicr-harness/v1
kind: Policy
spec:
  # Each waiver needs a reason and a removal trigger. One that covers nothing is itself a finding.
  #   - code: pin-shadows-registry
  #     component: kube-prometheus-stack
  #     reason: The newer chart does not start on AKS.
  #     removeWhen: The chart's next release is tried there.
  waivers: []
