# The programs that each mode of a run needs, the arguments that give each one's version, and where to get it.
tools:
  - {name: nvidia-smi, modes: [nvkind, host-only], get: "an NVIDIA GPU and its driver"}
  - {name: docker, modes: [nvkind], version: [--version], get: "https://docs.docker.com/engine/install"}
  - {name: nvidia-ctk, modes: [nvkind], version: [--version], get: "the package nvidia-container-toolkit"}
  - {name: kind, modes: [nvkind], version: [version], get: "go install sigs.k8s.io/kind@v0.32.0"}
  - {name: nvkind, modes: [nvkind], version: [--version], get: "go install github.com/NVIDIA/nvkind/cmd/nvkind@latest"}
  - {name: curl, modes: [nvkind], get: "the package curl"}
  - {name: kubectl, modes: [nvkind, kubeconfig], version: [version, --client], get: "https://kubernetes.io/docs/tasks/tools"}
  - name: helm
    modes: [nvkind, kubeconfig]
    version: [version, --short]
    accepts: {kubeconfig: ">= 3.13"} # which labels releases
    get: "https://helm.sh/docs/intro/install"
forValidators: {name: go, version: [version], get: "https://go.dev/doc/install, to build the checkout's validators"}
optional: [systemctl, sysctl, nv-fabricmanager, all_reduce_perf]

# How a host must be set up for nvkind, as in AICR's own nightly run.
toolkit:
  accept-nvidia-visible-devices-as-volume-mounts: {value: true, else: "would not give nvkind's nodes their GPUs"}
  accept-nvidia-visible-devices-envvar-when-unprivileged:
    {value: false, else: "would give every GPU to any container that names them"}
leastKernelSettings: {fs.inotify.max_user_watches: 524288, fs.inotify.max_user_instances: 1024}
# nvkind installs the container toolkit in its nodes from here.
packages: https://nvidia.github.io/libnvidia-container/gpgkey

# A script that holds these words makes the run a replay.
standInMark: aicr-harness stand-in

# Each could send a tool to another cluster, or change what nvkind, deploy.sh or `aicr validate` does.
unset: [HELM_KUBEAPISERVER, HELM_KUBECONTEXT, HELM_KUBETOKEN, HELM_KUBECAFILE, HELM_KUBEASUSER, HELM_NAMESPACE,
  KUBERNETES_MASTER, KUBERNETES_SERVICE_HOST, KUBERNETES_SERVICE_PORT, KIND_EXPERIMENTAL_PROVIDER, KIND_CLUSTER_NAME,
  KIND_CLUSTER_IMAGE, KIND_CLUSTER_RETAIN, KIND_CLUSTER_CONFIG_TEMPLATE, KIND_CLUSTER_CONFIG_VALUES,
  NVKIND_SKIP_GPU_SETUP, KUBECONFIG_FLAG, KUBE_CONTEXT, DRY_RUN_FLAG, AICR_VALIDATOR_IMAGE,
  AICR_VALIDATOR_IMAGE_REGISTRY, AICR_VALIDATOR_IMAGE_TAG]
