{{- $values := index .Values "nfd-ocp-olm" }}
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata:
  name: nfd
  namespace: {{ .Release.Namespace }}
spec:
  targetNamespaces:
    - {{ .Release.Namespace }}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: nfd
  namespace: {{ .Release.Namespace }}
spec:
  name: nfd
  channel: {{ $values.channel | quote }}
  source: {{ $values.source | quote }}
  sourceNamespace: openshift-marketplace
  installPlanApproval: Automatic
