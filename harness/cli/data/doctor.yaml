# Programs that the harness uses but does not install. Those that it does are in harness/support/tools/data/tools.yaml.
- {name: git, for: "diff REV, --baseline and --changed", get: apt-get install git}
- {name: nvidia-smi, for: gpu run, get: install the NVIDIA driver}
- {name: docker, for: gpu run, get: apt-get install docker.io}
- {name: nvidia-ctk, for: gpu run, get: install the NVIDIA Container Toolkit}
- {name: kind, for: gpu run, get: go install sigs.k8s.io/kind@latest}
- {name: nvkind, for: gpu run, get: go install github.com/NVIDIA/nvkind/cmd/nvkind@latest}
