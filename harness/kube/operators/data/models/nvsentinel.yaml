# NVSentinel's labeler: it labels a node by the pods that run there, and the monitors select those labels.
apiVersion: aicr-harness/v1
kind: OperatorModel
name: nvsentinel
checked:
  nvsentinel: {read: [v1.9.0]}
operator: {kind: Deployment, names: [labeler, "*/nvsentinel/labeler"]}
advice:
  nvsentinel.dgxc.nvidia.com/driver.installed: >-
    the labeler sets it only where a driver pod runs, so set labeler.assumeDriverInstalled where the node's image has
    the driver
  nvsentinel.dgxc.nvidia.com/dcgm.version: >-
    the labeler sets it only where the nvidia-dcgm pod runs, so set dcgm.enabled for the GPU operator
rules:
  - let:
      assumesDriver: ${'--assume-driver-installed' in spec.template.spec.containers[0].args}
    nodes:
      - let:
          dcgm: >-
            ${[container.image for pod in node.pods if pod.metadata.labels.app == 'nvidia-dcgm'
               for container in pod.spec.containers][0]}
          # GKE runs an installer of its own on some node pools. A profile says so with `driver-installer`.
          hasDriverPod: >-
            ${'driver-installer' in node.software or [pod for pod in node.pods
               if pod.metadata.labels.app == 'nvidia-driver-daemonset'
               or pod.metadata.labels['k8s-app'] == 'nvidia-driver-installer']}
        labels:
          nvsentinel.dgxc.nvidia.com/kata.enabled: ${node.labels['katacontainers.io/kata-runtime'] == 'true'}
          nvsentinel.dgxc.nvidia.com/dcgm.version: ${'4.x' if 'dcgm:4.' in dcgm else '3.x' if 'dcgm:3.' in dcgm}
          nvsentinel.dgxc.nvidia.com/driver.installed: >-
            ${'true' if hasDriverPod or assumesDriver and node.labels['nvidia.com/gpu.present'] == 'true'}
# Its image has not been tried in the sandbox.
live: {runs: []}
