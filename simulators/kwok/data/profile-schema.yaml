# AICR's KWOKNodeProfile, with the fields from `labels` on added. docs/reference.md explains them.
KWOKNodeProfile:
  apiVersion: text
  kind: text
  metadata!:
    name!: text
    labels!: {provider!: text, nodeType!: text, accelerator: text, default: text, "*": text}
  spec!:
    instanceType!: text
    arch!: text
    osImage: text
    resources!: {cpu!: text, memory!: text, storage: text, maxPods: text}
    gpu: {product!: text, count!: integer, memory: text, driver: text, driverMajor: text, driverMinor: text}
    labels: {"*": text}
    taints: [{key!: text, value: text, effect!: text}]
    extendedResources: {"*": text}
    pci: [text]
    devices: {"*": text}
    provides: [text]
    offers: [text]
    storageClasses: [{name!: text, provisioner!: text, default: flag}]
    provisioners: [text]
    mayHaveGpus: flag
    byDefault: {"*": text}
    runs: [text]
    images: {"*": {osImage: text, provides: [text], labels: {"*": text}}}
    otherShapes: [shape]
    source: [text]
shape:
  instanceType!: text
  arch: text
  resources: {cpu: text, memory: text, storage: text, maxPods: text}
  gpu: {product: text, count: integer, memory: text}
  labels: {"*": text}
  pci: [text]
  devices: {"*": text}
