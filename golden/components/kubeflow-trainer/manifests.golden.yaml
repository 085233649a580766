# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [kubeflow]}]
---
when: always
holds:
  torch-runtime.yaml:
    ClusterTrainingRuntime/torch-distributed:
      apiVersion: trainer.kubeflow.org/v1alpha1
      kind: ClusterTrainingRuntime
      metadata:
        labels:
          trainer.kubeflow.org/framework: torch
        name: torch-distributed
      spec:
        mlPolicy:
          torch: {}
---
when: [{with: [scenario=default]}]
holds:
  torch-runtime.yaml:
    ClusterTrainingRuntime/torch-distributed:
      spec:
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
                        containers:
                          - image: nvcr.io/nvidia/pytorch:25.06-py3
                            name: node
                        tolerations:
                          - operator: Exists
---
when: [{with: [scenario=scheduled]}]
holds:
  torch-runtime.yaml:
    ClusterTrainingRuntime/torch-distributed:
      spec:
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
                        containers:
                          - image: nvcr.io/nvidia/pytorch:25.06-py3
                            name: node
                        nodeSelector:
                          aicr.run/node-type: accelerated
                        tolerations:
                          - effect: NoSchedule
                            key: nvidia.com/gpu
                            operator: Equal
                            value: present
