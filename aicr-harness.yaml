# This project's policy for recipes/. docs/lint.md describes the fields.
apiVersion: aicr-harness/v1
kind: Policy
spec:
  kubernetesFloor: "1.33"
  # The tree has none of these, and should gain none.
  severities:
    pin-repeats-registry: error
    unused-file: error
    validation-absent: error
  pins:
    routineMajors: [kube-prometheus-stack, prometheus-operator-crds]
    together:
      - [kube-prometheus-stack, prometheus-operator-crds]
      - [kgateway, kgateway-crds]
