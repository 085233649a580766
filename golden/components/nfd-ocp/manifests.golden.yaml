# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [ocp]}]
---
when: always
holds:
  node-feature-discovery.yaml:
    NodeFeatureDiscovery/nfd-instance:
      apiVersion: nfd.openshift.io/v1
      kind: NodeFeatureDiscovery
      metadata:
        name: nfd-instance
        namespace: openshift-nfd
      spec:
        workerConfig:
          configData: |
            sources:
              pci:
                deviceClassWhitelist: ["02", "03"]
                deviceLabelFields: [vendor]
