{{- $values := index .Values "kubeflow-trainer" }}
# The chart's own runtimes carry no placement; this one sends its pods to the GPU nodes.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata:
  name: torch-distributed
  labels:
    trainer.kubeflow.org/framework: torch
spec:
  mlPolicy:
    torch: {}
  template:
    spec:
      replicatedJobs:
        - name: node
          template:
            metadata:
              labels:
                trainer.kubeflow.org/trainjob-ancestor-step: trainer
            spec:
              template:
                spec:
                  {{- with $values.acceleratedNodeSelector }}
                  nodeSelector:
                    {{- toYaml . | nindent 20 }}
                  {{- end }}
                  {{- with $values.acceleratedTolerations }}
                  tolerations:
                    {{- toYaml . | nindent 20 }}
                  {{- end }}
                  containers:
                    - name: node
                      image: nvcr.io/nvidia/pytorch:25.06-py3 # built for amd64 and arm64
