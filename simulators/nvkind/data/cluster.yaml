# How a GPU cluster shows what it is.
gpuResource: nvidia.com/gpu
gpuNodeLabel: nvidia.com/gpu.present
controlPlaneLabel: node-role.kubernetes.io/control-plane
# Keeps the GPU operator's operands off a node.
noOperandsLabel: nvidia.com/gpu.deploy.operands=false
# What the operators' models are told of a GPU node. The driver stage proves its software.
gpuNode: {pci: ["10de"], software: [driver, toolkit]}
devicePlugin: "*nvidia*device-plugin*"
simulatedNodeAnnotation: kwok.x-k8s.io/node

# The ID in /etc/os-release, by the start of a node's osImage.
osIds:
  Amazon Linux: amzn
  Container-Optimized OS: cos
  Debian: debian
  Red Hat Enterprise Linux: rhel
  Talos: talos
  Ubuntu: ubuntu

# The scripts that pods run. `part NAME COMMAND...` prints the command's output between two marks, and its status.
prelude: |
  part() { echo "### $1"; shift; "$@" 2>&1; echo "### status $?"; }
probes:
  driver: |
    part table nvidia-smi
    part xml nvidia-smi -q -x
    part csv nvidia-smi --query-gpu=index,name,uuid,driver_version,memory.total --format=csv
    part topology nvidia-smi topo -m
  # Only the lines about runtimes: the rest may hold a registry's password.
  runtime: |
    cd "$CONTAINERD_CONFIG" || exit
    part config grep -hsE '^\s*(default_runtime_name|\[.*\.runtimes\.)' config.toml conf.d/*.toml
  nccl: |
    PATH=$PATH:/opt/nccl-tests/build
    part log all_reduce_perf "$@"

# The objects that they run in, less what depends on the node.
namespace:
  apiVersion: v1
  kind: Namespace
  metadata:
    labels: {pod-security.kubernetes.io/enforce: privileged} # for the hostPath below
gpuPod:
  restartPolicy: Never
  automountServiceAccountToken: false
  tolerations: [{operator: Exists}]
  volumes: [{name: shm, emptyDir: {medium: Memory}}]
  containers:
    - name: probe
      volumeMounts: [{name: shm, mountPath: /dev/shm}]
# Only to have a node say which digest an image has, and these are its reasons if it cannot.
imagePod:
  restartPolicy: Never
  automountServiceAccountToken: false
  tolerations: [{operator: Exists}]
  containers: [{name: probe, args: [--help]}]
imageFailures: [ErrImageNeverPull, InvalidImageName, ImagePullBackOff]
hostPod:
  restartPolicy: Never
  automountServiceAccountToken: false
  tolerations: [{operator: Exists}]
  volumes: [{name: config, hostPath: {path: /etc/containerd, type: Directory}}]
  containers:
    - name: probe
      env: [{name: CONTAINERD_CONFIG, value: /host/containerd}, {name: NVIDIA_VISIBLE_DEVICES, value: void}]
      volumeMounts: [{name: config, mountPath: /host/containerd, readOnly: true}]
