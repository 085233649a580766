# This project's policy for recipes/. docs/reference.md describes the fields.
apiVersion: aicr-harness/v1
kind: Policy
spec:
  kubernetesFloor: "1.33"
  # The tree has none of these, and should gain none.
  severities:
    pin-repeats-registry: error
    unused-file: error
    validation-absent: error
  waivers:
    - code: daemonset-no-nodes
      component: gke-nccl-tcpxo
      subject: label cloud.google.com/gke-accelerator on other shapes
      reason: TCPXO exists only on a3-megagpu nodes, and the recipe cannot name a machine type.
      removeWhen: recipes can be chosen by machine type
  catalog: {page: recipes/README.md}
  pins:
    routineMajors: [kube-prometheus-stack, prometheus-operator-crds]
    together:
      - [kube-prometheus-stack, prometheus-operator-crds]
      - [kgateway, kgateway-crds]
