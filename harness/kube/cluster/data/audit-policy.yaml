# Every request of a pod, and everyone's writes. No object's content is logged.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - {level: None, users: ["system:apiserver"]}
  - {level: None, nonResourceURLs: ["*"]}
  - {level: Metadata, userGroups: ["system:serviceaccounts"]}
  - {level: Metadata, verbs: [create, update, patch, delete]}
