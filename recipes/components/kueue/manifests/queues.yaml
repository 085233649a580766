{{- $values := index .Values "kueue" }}
# Admitted jobs inherit the flavor's placement, so they need none of their own.
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata:
  name: gpu
spec:
  nodeLabels:
    {{- if $values.acceleratedNodeSelector }}
    {{- toYaml $values.acceleratedNodeSelector | nindent 4 }}
    {{- else }}
    nvidia.com/gpu.present: "true"
    {{- end }}
  {{- with $values.acceleratedTolerations }}
  tolerations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
---
# The quotas are generous on purpose: lower them to share the cluster between teams.
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  name: training
spec:
  namespaceSelector: {}
  resourceGroups:
    - coveredResources: [cpu, memory, nvidia.com/gpu]
      flavors:
        - name: gpu
          resources:
            - {name: cpu, nominalQuota: 200k}
            - {name: memory, nominalQuota: 2Pi}
            - {name: nvidia.com/gpu, nominalQuota: 8192}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata:
  name: training
  namespace: default
spec:
  clusterQueue: training
