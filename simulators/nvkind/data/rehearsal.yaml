# What commands and files answer in a dry run: just enough for each stage to go on to its next command. The first
# entry that matches applies. The machine is the one that is asked most: its GPUs do not report their NVSwitch fabric.
- to: nvidia-smi -q -x
  answer: |
    <nvidia_smi_log>
    <gpu><uuid>UUID</uuid></gpu>
    <gpu><uuid>UUID</uuid></gpu>
    <gpu><uuid>UUID</uuid></gpu>
    <gpu><uuid>UUID</uuid></gpu>
    <gpu><uuid>UUID</uuid></gpu>
    <gpu><uuid>UUID</uuid></gpu>
    <gpu><uuid>UUID</uuid></gpu>
    <gpu><uuid>UUID</uuid></gpu>
    </nvidia_smi_log>
- to: nvidia-smi topo -m
  answer: |
    GPU0 GPU1 GPU2 GPU3 GPU4 GPU5 GPU6 GPU7 CPU Affinity
    GPU0 X NV12 NV12 NV12 NV12 NV12 NV12 NV12
    GPU1 NV12 X NV12 NV12 NV12 NV12 NV12 NV12
    GPU2 NV12 NV12 X NV12 NV12 NV12 NV12 NV12
    GPU3 NV12 NV12 NV12 X NV12 NV12 NV12 NV12
    GPU4 NV12 NV12 NV12 NV12 X NV12 NV12 NV12
    GPU5 NV12 NV12 NV12 NV12 NV12 X NV12 NV12
    GPU6 NV12 NV12 NV12 NV12 NV12 NV12 X NV12
    GPU7 NV12 NV12 NV12 NV12 NV12 NV12 NV12 X
- to: nvkind cluster print-gpus *
  answer: [{node: NODE, gpus: [{UUID: UUID}]}]
- to: kubectl config view *
  answer: {clusters: [{cluster: {server: SERVER}}]}
- to: "*/kubeconfig"
  answer: server
- to: kubectl get nodes *
  answer:
    items:
      - metadata: {name: CONTROL_PLANE, labels: {node-role.kubernetes.io/control-plane: ""}}
      - metadata: {name: NODE}
        status:
          allocatable: {nvidia.com/gpu: "8"}
          conditions: [{type: Ready, status: "True"}]
          nodeInfo: {containerRuntimeVersion: containerd}
- to: kubectl get namespaces -l *
  answer: {items: [{metadata: {name: NAMESPACE}}]}
- to: kubectl get pods -n *
  answer: {items: [{metadata: {name: POD}, spec: {nodeName: NODE}, status: {phase: Succeeded}}]}
- to: kubectl logs *
  answer: "### output\n"
- to: "* -o json"
  answer: {}
