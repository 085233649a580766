# AICR's KWOKNodeProfile, with `labels`, `taints` and `extendedResources` added.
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
