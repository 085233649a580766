{{- $values := index .Values "gke-nccl-tcpxo" }}
# Copies the NCCL plugin next to the driver's libraries, where GPU pods find it.
# Preparing the host (firewall, aperture devices) is left to the node pool.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: nccl-tcpxo-installer
  namespace: {{ .Release.Namespace }}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: nccl-tcpxo-installer}
  template:
    metadata:
      labels: {app.kubernetes.io/name: nccl-tcpxo-installer}
    spec:
      priorityClassName: system-node-critical
      nodeSelector:
        cloud.google.com/gke-accelerator: {{ $values.gkeAccelerator }}
      {{- with $values.acceleratedTolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      initContainers:
        - name: install
          image: us-docker.pkg.dev/gce-ai-infra/gpudirect-tcpxo/nccl-plugin-gpudirecttcpx-dev:v1.0.15@sha256:4c9f0de3f39455a2ea35e844e0fc92564ca5629f6b03250fde40e8160719dae4
          command:
            - sh
            - -ec
            - |
              bash /scripts/container_entry.sh install --install-nccl
              cp -R /var/lib/tcpxo/lib64 /driver/
          volumeMounts:
            - {name: driver, mountPath: /driver}
      containers:
        - name: idle
          image: registry.k8s.io/pause:3.10
      volumes:
        - name: driver
          hostPath: {path: /home/kubernetes/bin/nvidia}
---
# Gives the receive-path sidecar of a training pod access to that pod's GPUs.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: device-injector
  namespace: {{ .Release.Namespace }}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: device-injector}
  template:
    metadata:
      labels: {app.kubernetes.io/name: device-injector}
    spec:
      priorityClassName: system-node-critical
      nodeSelector:
        cloud.google.com/gke-accelerator: {{ $values.gkeAccelerator }}
      {{- with $values.acceleratedTolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: injector
          image: gcr.io/gke-release/nri-device-injector:1.0.25-gke.6@sha256:7704e2bd74b8edbb76b6913c7904cc2362f1fa887c4d4aba7b19778ea353537c
          securityContext: {privileged: true}
          resources:
            requests: {cpu: 50m, memory: 32Mi}
          volumeMounts:
            - {name: devices, mountPath: /dev}
            - {name: nri-socket, mountPath: /var/run/nri}
      volumes:
        - name: devices
          hostPath: {path: /dev}
        - name: nri-socket
          hostPath: {path: /var/run/nri}
