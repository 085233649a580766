# How each process of a simulated cluster starts. Each runs in the cluster's own folder; PORT is the API server's.
arguments:
  etcd:
    # Sockets in that folder, which only its owner can enter: etcd has no password, and so opens no port.
    - --listen-client-urls=unix://etcd:1
    - --advertise-client-urls=unix://etcd:1
    - --listen-peer-urls=unix://etcd:2
    - --initial-advertise-peer-urls=unix://etcd:2
    - --initial-cluster=default=unix://etcd:2
    - --data-dir=data
    - --unsafe-no-fsync
    - --heartbeat-interval=10
    - --election-timeout=50
  kube-apiserver:
    - --etcd-servers=unix://etcd:1
    - --bind-address=127.0.0.1
    - --advertise-address=127.0.0.1
    - --secure-port=PORT
    - --endpoint-reconciler-type=none
    - --service-cluster-ip-range=127.78.0.0/16
    - --tls-cert-file=certificate.pem
    - --tls-private-key-file=key.pem
    - --cert-dir=.
    - --service-account-key-file=certificate.pem
    - --service-account-signing-key-file=key.pem
    - --service-account-issuer=https://kubernetes.default.svc
    - --token-auth-file=tokens.csv
    - --anonymous-auth=false
    - --allow-privileged
    - --enable-priority-and-fairness=false
    - --profiling=false
    - --admission-control-config-file=admission.yaml
    # No controller would lift a new node's not-ready taint.
    - --disable-admission-plugins=TaintNodesByCondition
    # Pods leave a lost node at once, not after five minutes.
    - --default-unreachable-toleration-seconds=0
  kube-controller-manager:
    - --kubeconfig=kubeconfig
    - --controllers=deployment,replicaset,daemonset,statefulset,job,serviceaccount,resourcequota
    # KAI places no pod while its namespace lacks kube-root-ca.crt.
    - --controllers=root-ca-cert-publisher
    - --root-ca-file=certificate.pem
    - --secure-port=0
    - --leader-elect=false
    - --kube-api-qps=5000
    - --kube-api-burst=10000
  kube-scheduler:
    - --config=scheduler.yaml
    - --secure-port=0
  kwok:
    - --kubeconfig=kubeconfig
    - --config=stages.yaml
    - --manage-all-nodes
    - --cidr=127.77.0.0/16
    - --node-ip=127.0.0.1

audited:
  kube-apiserver:
    - --authorization-mode=RBAC
    - --audit-policy-file=audit-policy.yaml
    - --audit-log-path=audit.log
    - --audit-log-maxsize=100000
unaudited:
  kube-apiserver: [--authorization-mode=AlwaysAllow]

# Where no container runs, no webhook has a server behind it.
modelled:
  arguments:
    kube-apiserver:
      - --disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook

live:
  arguments:
    kube-apiserver:
      - --egress-selector-config-file=egress.yaml
    kube-controller-manager:
      - --controllers=garbagecollector,clusterrole-aggregation,namespace
      # Deployers wait for the status of a PodDisruptionBudget.
      - --controllers=disruption
  withoutStages: [start-pod, finish-pod]
  files:
    # The API server reaches a webhook only through the harness, also one that is named by a URL.
    egress.yaml:
      apiVersion: apiserver.k8s.io/v1beta1
      kind: EgressSelectorConfiguration
      egressSelections:
        - name: cluster
          connection: &harness {proxyProtocol: HTTPConnect, transport: {uds: {udsName: egress.sock}}}
        - {name: controlplane, connection: *harness}

argumentsOfSomeVersions:
  kube-apiserver:
    # etcd 3.4 cannot serve streaming lists. KWOK's watches would fail, and it would poll ever more slowly.
    ">= 1.27": [--feature-gates=WatchList=false]
  kube-controller-manager:
    ">= 1.29": [--controllers=taint-eviction-controller]

scheduler:
  apiVersion: kubescheduler.config.k8s.io/v1
  kind: KubeSchedulerConfiguration
  clientConnection: {kubeconfig: kubeconfig, qps: 5000, burst: 10000}
  leaderElection: {leaderElect: false}
  profiles:
    - plugins:
        multiPoint:
          # Storage is not simulated, so a claim holds no pod back.
          disabled: [{name: VolumeBinding}, {name: VolumeRestrictions}, {name: VolumeZone}, {name: NodeVolumeLimits}]

# On these services a critical pod needs a quota in its namespace, which the service itself gives to some.
criticalPodQuota:
  services: [gke]
  priorityClasses: [system-node-critical, system-cluster-critical]
  grantedNamespaces: [kube-system]
