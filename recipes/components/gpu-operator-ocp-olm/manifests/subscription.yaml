{{- $values := index .Values "gpu-operator-ocp-olm" }}
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata:
  name: gpu-operator-certified
  namespace: {{ .Release.Namespace }}
spec:
  targetNamespaces:
    - {{ .Release.Namespace }}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: gpu-operator-certified
  namespace: {{ .Release.Namespace }}
spec:
  name: gpu-operator-certified
  channel: {{ $values.channel | quote }}
  source: {{ $values.source | quote }}
  sourceNamespace: openshift-marketplace
  installPlanApproval: Automatic
