{{- $values := index .Values "nodewright-customizations" }}
apiVersion: skyhook.nvidia.com/v1alpha1
kind: Skyhook
metadata:
  name: tuned
spec:
  {{- with $values.acceleratedNodeSelector }}
  nodeSelectors:
    matchLabels:
      {{- toYaml . | nindent 6 }}
  {{- end }}
  {{- with $values.acceleratedTolerations }}
  additionalTolerations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- with $values.workloadSelector }}
  # A node is not rebooted while it runs one of these pods.
  podNonInterruptLabels:
    matchLabels:
      {{- toYaml . | nindent 6 }}
  {{- end }}
  interruptionBudget:
    count: 1
  packages:
    nvidia-tuned:
      image: {{ $values.tuned.image }}
      version: {{ quote $values.tuned.version }}
      interrupt:
        type: reboot
      configMap:
        accelerator: {{ $values.accelerator }}
        intent: {{ $values.intent }}
