{{- $values := index .Values "gpu-operator-ocp" }}
apiVersion: nvidia.com/v1
kind: ClusterPolicy
metadata:
  name: cluster-policy
spec:
  operator:
    use_ocp_driver_toolkit: true
  daemonsets:
    {{- with $values.acceleratedTolerations }}
    tolerations:
      {{- toYaml . | nindent 6 }}
    {{- end }}
    updateStrategy: RollingUpdate
  driver:
    enabled: true
    rdma:
      enabled: {{ $values.driver.rdma.enabled }}
  devicePlugin:
    enabled: {{ $values.devicePlugin.enabled }}
  migManager:
    enabled: {{ $values.migManager.enabled }}
  toolkit: {enabled: true}
  gfd: {enabled: true}
  dcgm: {enabled: true}
  dcgmExporter: {enabled: true}
  nodeStatusExporter: {enabled: true}
