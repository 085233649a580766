# The outside programs that the harness can install, and the versions that it accepts from PATH.
# `accepts` holds ranges as Helm reads them. A program comes from its `conda` package if micromamba is at hand, else
# from its project's own `release`, else from `go install`.
etcd:
  conda: etcd=3.4.16
  release:
    file: https://github.com/etcd-io/etcd/releases/download/vVERSION/etcd-vVERSION-linux-ARCH.tar.gz
    checksum: https://github.com/etcd-io/etcd/releases/download/vVERSION/SHA256SUMS
  version: --version
  accepts: [">= 3.4.16", "< 4"]
# The three parts of the control plane must share a minor version, which is the one that a run asks for.
kube-apiserver: &control-plane
  conda: kubernetes-server=1.34.3
  release: &kubernetes
    file: https://dl.k8s.io/release/vVERSION/bin/linux/ARCH/NAME
    checksum: https://dl.k8s.io/release/vVERSION/bin/linux/ARCH/NAME.sha256
    latestPatch: https://dl.k8s.io/release/stable-VERSION.txt
    newest: https://dl.k8s.io/release/stable.txt
  isControlPlane: true
  version: --version
  accepts: [">= 1.34", "<= 1.34"]
kube-controller-manager: *control-plane
kube-scheduler: *control-plane
kubectl:
  conda: kubernetes-client=1.34.3
  release: *kubernetes
  version: version --client
  accepts: [">= 1.33"]
helm:
  conda: kubernetes-helm=4.2.0
  go: helm.sh/helm/v4/cmd/helm@v4.2.0
  ldflags: -X helm.sh/helm/v4/internal/version.version=v4.2.0
  release:
    file: https://get.helm.sh/helm-vVERSION-linux-ARCH.tar.gz
    checksum: https://get.helm.sh/helm-vVERSION-linux-ARCH.tar.gz.sha256sum
  version: version --short
  accepts: [">= 3.16", "< 5"]
kwok:
  go: sigs.k8s.io/kwok/cmd/kwok@v0.8.0
  release:
    file: https://github.com/kubernetes-sigs/kwok/releases/download/vVERSION/kwok-linux-ARCH
    checksum: https://api.github.com/repos/kubernetes-sigs/kwok/releases/tags/vVERSION
  version: --version
  accepts: ["0.8.0"]
# Those marked `onDemand` are installed only by what needs them: these two by `kwok test --deployer`.
helmfile:
  conda: helmfile=1.5.2
  release:
    file: https://github.com/helmfile/helmfile/releases/download/vVERSION/helmfile_VERSION_linux_ARCH.tar.gz
    checksum: https://github.com/helmfile/helmfile/releases/download/vVERSION/helmfile_VERSION_checksums.txt
  version: --version
  accepts: [">= 1.2", "< 2"]
  onDemand: true
flux:
  conda: flux=2.8.8
  release:
    file: https://github.com/fluxcd/flux2/releases/download/vVERSION/flux_VERSION_linux_ARCH.tar.gz
    checksum: https://github.com/fluxcd/flux2/releases/download/vVERSION/flux_VERSION_checksums.txt
  version: --version
  accepts: [">= 2.3", "< 3"]
  onDemand: true
# These two by the live lane. bubblewrap has overlays from 0.11 on. It publishes no program, but Debian's will do.
crane:
  conda: crane=0.21.6
  release:
    file: https://github.com/google/go-containerregistry/releases/download/vVERSION/go-containerregistry_Linux_ARCH.tar.gz
    checksum: https://github.com/google/go-containerregistry/releases/download/vVERSION/checksums.txt
    architectures: {amd64: x86_64}
  version: version
  accepts: [">= 0.19"]
  isOfLiveLane: true
  onDemand: true
bwrap:
  conda: bubblewrap=0.11.1
  version: --version
  accepts: [">= 0.11"]
  isOfLiveLane: true
  onDemand: true
# These two by replays of `gpu run`.
kind:
  go: sigs.k8s.io/kind@v0.32.0
  release:
    file: https://github.com/kubernetes-sigs/kind/releases/download/vVERSION/kind-linux-ARCH
    checksum: https://github.com/kubernetes-sigs/kind/releases/download/vVERSION/kind-linux-ARCH.sha256sum
  version: version
  accepts: [">= 0.32"]
  onDemand: true
kubeadm:
  conda: kubernetes-server=1.34.3
  release: *kubernetes
  version: version -o short
  accepts: [">= 1.34"]
  onDemand: true
# Needed only for `go install`. An older go, such as Debian's, can fetch the `toolchain`, which is a module.
go:
  onDemand: true
  conda: go-nocgo=1.26
  toolchain: golang.org/toolchain@v0.0.1-go1.26.8.linux-ARCH
  version: version
  accepts: [">= 1.26"]
