apiVersion: aicr.run/v1alpha2
kind: KWOKNodeProfile
metadata:
  name: ocp-control-plane
  labels:
    provider: ocp
    nodeType: control-plane
spec:
  instanceType: x86-server
  arch: amd64
  osImage: Red Hat Enterprise Linux CoreOS
  resources:
    cpu: "32"
    memory: 128Gi
    storage: 500Gi
  labels:
    node-role.kubernetes.io/control-plane: ""
    node-role.kubernetes.io/master: ""
    node.openshift.io/os_id: rhcos
  taints:
    - key: node-role.kubernetes.io/control-plane
      effect: NoSchedule
