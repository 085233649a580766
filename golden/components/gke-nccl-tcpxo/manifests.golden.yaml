# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [h100-gke-cos]}]
---
when: always
holds:
  daemonsets.yaml:
    DaemonSet/device-injector:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata:
        name: device-injector
        namespace: kube-system
      spec:
        selector:
          matchLabels:
            app.kubernetes.io/name: device-injector
        template:
          metadata:
            labels:
              app.kubernetes.io/name: device-injector
          spec:
            containers:
              - image: gcr.io/gke-release/nri-device-injector:1.0.25-gke.6@sha256:7704e2bd74b8edbb76b6913c7904cc2362f1fa887c4d4aba7b19778ea353537c
                name: injector
                resources:
                  requests:
                    cpu: 50m
                    memory: 32Mi
                securityContext:
                  privileged: true
                volumeMounts:
                  - mountPath: /dev
                    name: devices
                  - mountPath: /var/run/nri
                    name: nri-socket
            nodeSelector:
              cloud.google.com/gke-accelerator: nvidia-h100-mega-80gb
            priorityClassName: system-node-critical
            volumes:
              - hostPath:
                  path: /dev
                name: devices
              - hostPath:
                  path: /var/run/nri
                name: nri-socket
    DaemonSet/nccl-tcpxo-installer:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata:
        name: nccl-tcpxo-installer
        namespace: kube-system
      spec:
        selector:
          matchLabels:
            app.kubernetes.io/name: nccl-tcpxo-installer
        template:
          metadata:
            labels:
              app.kubernetes.io/name: nccl-tcpxo-installer
          spec:
            containers:
              - image: registry.k8s.io/pause:3.10
                name: idle
            initContainers:
              - command:
                  - sh
                  - -ec
                  - |
                    bash /scripts/container_entry.sh install --install-nccl
                    cp -R /var/lib/tcpxo/lib64 /driver/
                image: us-docker.pkg.dev/gce-ai-infra/gpudirect-tcpxo/nccl-plugin-gpudirecttcpx-dev:v1.0.15@sha256:4c9f0de3f39455a2ea35e844e0fc92564ca5629f6b03250fde40e8160719dae4
                name: install
                volumeMounts:
                  - mountPath: /driver
                    name: driver
            nodeSelector:
              cloud.google.com/gke-accelerator: nvidia-h100-mega-80gb
            priorityClassName: system-node-critical
            volumes:
              - hostPath:
                  path: /home/kubernetes/bin/nvidia
                name: driver
---
when: [{with: [scenario=default]}]
holds:
  daemonsets.yaml:
    DaemonSet/device-injector:
      spec:
        template:
          spec:
            tolerations:
              - operator: Exists
    DaemonSet/nccl-tcpxo-installer:
      spec:
        template:
          spec:
            tolerations:
              - operator: Exists
---
when: [{with: [scenario=scheduled]}]
holds:
  daemonsets.yaml:
    DaemonSet/device-injector:
      spec:
        template:
          spec:
            tolerations:
              - effect: NoSchedule
                key: nvidia.com/gpu
                operator: Equal
                value: present
    DaemonSet/nccl-tcpxo-installer:
      spec:
        template:
          spec:
            tolerations:
              - effect: NoSchedule
                key: nvidia.com/gpu
                operator: Equal
                value: present
