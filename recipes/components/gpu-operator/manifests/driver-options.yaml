{{- $values := index .Values "gpu-operator" }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $values.driver.kernelModuleConfig.name }}
  namespace: {{ .Release.Namespace }}
data:
  # The driver's PCI topology check would refuse GPUDirect RDMA to the EFA devices.
  nvidia.conf: |
    NVreg_GrdmaPciTopoCheckOverride=1
