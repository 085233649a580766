# Kubeflow Trainer: a runtime is a template for users' jobs, so a job that asks it for one GPU must find a node.
apiVersion: aicr-harness/v1
kind: OperatorModel
name: kubeflow-trainer
checked:
  kubeflow-trainer: {read: ["2.2.0"]}
operator: {kind: Deployment, names: [kubeflow-trainer, "*trainer-controller-manager"]}
rules:
  - for: {group: trainer.kubeflow.org, kind: ClusterTrainingRuntime}
    <<: &probe
      let:
        jobs: ${spec.template.spec.replicatedJobs}
        pod: ${([job for job in jobs if job.name == 'node'] or jobs)[0].template.spec.template.spec}
        hasGpus: ${count([node for node in nodes if 'device-plugin' in node.software]) != 0}
      make:
        # Until some node offers GPUs, the fault is not the runtime's.
        - when: pod and (hasGpus or [node for node in nodes if 'dra-gpus' in node.software])
          workload:
            kind: Job
            name: ${self.metadata.name}-probe
            pod: >-
              ${pick(pod, ['nodeSelector', 'tolerations', 'affinity', 'priorityClassName', 'runtimeClassName'])
                + {containers: [{name: 'node', image: pod.containers[0].image or 'registry.k8s.io/pause',
                                 resources: {limits: {'nvidia.com/gpu': '1'}} if hasGpus}]}}
          probe: true
          belongs: gpu-nodes
          selectorPath: spec.template.spec.replicatedJobs
          tolerationsPath: spec.template.spec.replicatedJobs
  - for: {group: trainer.kubeflow.org, kind: TrainingRuntime}
    <<: *probe
live:
  runs:
    - {kind: Deployment, names: ["*trainer-controller-manager", "*/jobset"]}
  work:
    - each: objects.ClusterTrainingRuntime + objects.TrainingRuntime
      let:
        name: first-${item.metadata.name}
        hasGpus: ${[node for node in nodes if node.allocatable['nvidia.com/gpu']]}
      when: hasGpus
      what: a TrainJob in the runtime ${item.metadata.name}
      needs: ["*trainer-controller-manager", "*/jobset"]
      objects:
        - apiVersion: trainer.kubeflow.org/v1alpha1
          kind: TrainJob
          metadata: {name: "${name}", namespace: "${item.metadata.namespace or 'first-trainer'}"}
          spec:
            runtimeRef: {name: "${item.metadata.name}", kind: "${item.kind}"}
            trainer: {numNodes: 1, resourcesPerNode: {limits: {nvidia.com/gpu: "1"}}}
      done: >-
        ${[one for one in pods if one.metadata.labels['jobset.sigs.k8s.io/jobset-name'] == name and one.spec.nodeName]}
      at: ${item}
