# cert-manager: a Certificate becomes a Secret. It makes no pods but for ACME challenges.
apiVersion: aicr-harness/v1
kind: OperatorModel
name: cert-manager
operator: {kind: Deployment, names: [cert-manager, "*/cert-manager-controller"]}
rules:
  - for: {group: cert-manager.io, kind: Certificate}
    make:
      - when: spec.secretName
        object:
          apiVersion: v1
          kind: Secret
          metadata: {name: "${spec.secretName}", namespace: "${self.metadata.namespace}"}
    status: &ready
      conditions: [{type: Ready, status: "True"}]
  - for: {group: cert-manager.io, kind: Issuer}
    status: *ready
  - for: {group: cert-manager.io, kind: ClusterIssuer}
    status: *ready
live:
  runs:
    - {kind: Deployment, names: ["*/cert-manager-controller", "*/cert-manager-webhook", "*/cert-manager-cainjector"]}
  work:
    - what: a certificate from an issuer
      needs: ["*/cert-manager-controller"]
      objects:
        - apiVersion: cert-manager.io/v1
          kind: Issuer
          metadata: &first {name: first-work, namespace: default}
          spec: {selfSigned: {}}
        - apiVersion: cert-manager.io/v1
          kind: Certificate
          metadata: *first
          spec:
            secretName: first-work
            dnsNames: [example.com]
            privateKey: {algorithm: ECDSA}
            issuerRef: {name: first-work}
      done: ${work[1].status.notAfter}
