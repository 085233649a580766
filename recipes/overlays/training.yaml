apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: training
spec:
  criteria:
    intent: training
  componentRefs:
    - name: kueue
      valuesFile: components/kueue/values.yaml
      manifestFiles:
        - components/kueue/manifests/queues.yaml
    # Publishes each node's NUMA layout, for jobs that want their GPUs and NICs on one socket.
    - name: nfd
      overrides:
        topologyUpdater:
          enable: true
          createCRDs: true
  validation:
    conformance:
      checks: [gang-scheduling]
