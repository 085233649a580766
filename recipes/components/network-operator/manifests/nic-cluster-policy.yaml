{{- $values := index .Values "network-operator" }}
apiVersion: mellanox.com/v1alpha1
kind: NicClusterPolicy
metadata:
  name: nic-cluster-policy # the operator ignores any other name
spec:
  {{- with $values.acceleratedTolerations }}
  tolerations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  ofedDriver:
    repository: nvcr.io/nvidia/mellanox
    image: doca-driver
    # Reason: the resource has no default for it. Remove when: the operator picks its own driver.
    version: "doca3.2.0-25.10-1.2.8.0-2"
  rdmaSharedDevicePlugin:
    repository: nvcr.io/nvidia/mellanox
    image: k8s-rdma-shared-dev-plugin
    version: "network-operator-v26.1.0"
    config: |
      {"configList": [{"resourceName": "ib", "rdmaHcaMax": 64, "selectors": {"linkTypes": ["infiniband"]}}]}
