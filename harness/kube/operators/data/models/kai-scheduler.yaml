# KAI's operator: a Deployment for each service in its Config, and a scheduler for each shard.
apiVersion: aicr-harness/v1
kind: OperatorModel
name: kai-scheduler
checked:
  kai-scheduler: {run: [v0.14.1, v0.17.0]}
operator: {kind: Deployment, names: [kai-operator, "*/kai-scheduler/operator"]}
passive:
  scheduling.run.ai: ["*"]
  kai.scheduler: [Topology]
rules:
  # Later charts leave the Config to a hook Job, which applies it from this ConfigMap.
  - for: {kind: ConfigMap, names: [kai-config-manifest]}
    make:
      - object: ${fromYaml(self.data['kai-config.yaml'])}
  - for: {group: kai.scheduler, kind: Config}
    let:
      services:
        - {name: binder, part: binder}
        - {name: pod-grouper, part: podGrouper}
        - {name: podgroup-controller, part: podGroupController}
        - {name: queue-controller, part: queueController}
        - {name: admission, part: admission}
        - {name: node-scale-adjuster, part: nodeScaleAdjuster, replicas: 1}
      schedulers: >-
        ${[{name: (spec.global.schedulerName or 'kai-scheduler') + '-' + shard.metadata.name, part: 'scheduler'}
           for shard in objects.SchedulingShard]}
    complain:
      - when: self.metadata.name != 'kai-config'
        what: is ignored, because the operator reads only the Config named kai-config
        advice: rename it
        at: metadata.name
        stops: true
      - let:
          class: ${spec.admission.gpuPodRuntimeClassName}
        when: >-
          class and not class in [known.metadata.name for known in objects.RuntimeClass]
          and objects.ClusterPolicy and [node for node in nodes if 'device-plugin' in node.software]
        what: gives GPU pods the RuntimeClass ${class}, which nothing makes, so the API server refuses them
        advice: set admission.gpuPodRuntimeClassName to the GPU operator's operator.runtimeClass, or to ""
        at: spec.admission.gpuPodRuntimeClassName
    make:
      - each: services + schedulers
        let:
          service: ${spec[item.part].service}
        when: service.enabled != false
        workload:
          kind: Deployment
          name: ${item.name}
          namespace: ${spec.namespace or 'kai-scheduler'}
          replicas: ${item.replicas or default(spec[item.part].replicas, default(spec.global.replicaCount, 1))}
          pod:
            nodeSelector: ${spec.global.nodeSelector}
            tolerations: ${spec.global.tolerations}
            affinity: ${spec.global.affinity + service.affinity}
            priorityClassName: ${spec.global.priorityClassName}
            containers:
              - name: ${item.name}
                image: >-
                  ${service.image.repository or 'ghcr.io/kai-scheduler/kai-scheduler'}/${service.image.name
                    or lower(item.part)}:${service.image.tag or version}
                resources: ${service.resources}
        belongs: system
        selectorPath: spec.global.nodeSelector
        tolerationsPath: spec.global.tolerations
    status:
      conditions: >-
        ${[{type: type, status: 'True' if ready else 'False'}
           for type in ['Deployed', 'Available', 'DependenciesFulfilled', 'Ready']]}
  - for: {group: kai.scheduler, kind: SchedulingShard}
    status:
      conditions: >-
        ${[{type: type, status: 'True' if objects.Config else 'False'} for type in ['Deployed', 'Available']]}
live:
  runs:
    - {kind: Deployment, names: [kai-operator, "*/kai-scheduler/*"]}
  # In a namespace of its own, since Kueue takes every job in one that has a default queue.
  work:
    - each: "['gang', 'job']"
      let:
        parents: ${[queue.spec.parentQueue for queue in objects.Queue]}
        leaf: ${[queue for queue in objects.Queue if not queue.metadata.name in parents][0]}
        queue: ${leaf.metadata.name or 'first-work'}
        anything: {quota: -1, limit: -1, overQuotaWeight: 1}
        ownQueue:
          apiVersion: scheduling.run.ai/v2
          kind: Queue
          metadata: {name: first-work}
          spec: {resources: {cpu: "${anything}", memory: "${anything}", gpu: "${anything}"}}
        labels: {kai.scheduler/queue: "${queue}", first-work: "${item}"}
        pod:
          schedulerName: ${objects.Config[0].spec.global.schedulerName or 'kai-scheduler'}
          restartPolicy: Never
          tolerations: [{operator: Exists}]
          containers:
            - name: main
              image: registry.k8s.io/pause:3.10
              resources: >-
                ${{limits: {'nvidia.com/gpu': '1'}} if [node for node in nodes if node.allocatable['nvidia.com/gpu']]}
        gang:
          - apiVersion: scheduling.run.ai/v2alpha2
            kind: PodGroup
            metadata: {name: first-gang, namespace: first-kai}
            spec: {queue: "${queue}", minMember: 2}
        members: >-
          ${[{apiVersion: 'v1', kind: 'Pod', spec: pod,
              metadata: {name: 'first-gang-' + name, namespace: 'first-kai', labels: labels,
                         annotations: {'pod-group-name': 'first-gang'}}} for name in ['a', 'b']]}
        job:
          - apiVersion: batch/v1
            kind: Job
            metadata: {name: first-job, namespace: first-kai, labels: "${labels}"}
            spec: {parallelism: 2, completions: 2, template: {metadata: {labels: "${labels}"}, spec: "${pod}"}}
      what: a ${item} in KAI's queue ${queue}
      needs: ["*/scheduler", "*/binder", "*/podgrouper"]
      objects: ${([] if leaf else [ownQueue]) + (gang + members if item == 'gang' else job)}
      done: >-
        ${count([one for one in pods if one.metadata.labels['first-work'] == item and one.spec.nodeName]) == 2}
      at: ${leaf}
