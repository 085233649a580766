# Schedulers that a scenario's pods can name: how they read gangs, and how to run them.
kai-scheduler:
  groupAnnotation: pod-group-name
  queueLabel: kai.scheduler/queue
  # Both of its servers then listen on loopback, on ports that the system picks.
  arguments: [--listen-address=127.0.0.1:0, --plugin-server-port=0, --schedule-period=200ms]
  # It does not bind pods itself. The harness does what its binder would.
  bindRequests: /apis/scheduling.run.ai/v1alpha2/bindrequests
  kinds:
    - {apiVersion: scheduling.run.ai/v2, kind: Queue, plural: queues, scope: Cluster}
    - {apiVersion: scheduling.run.ai/v2alpha2, kind: PodGroup, plural: podgroups}
    - {apiVersion: scheduling.run.ai/v1alpha2, kind: BindRequest, plural: bindrequests}
    - {apiVersion: kai.scheduler/v1alpha1, kind: Topology, plural: topologies, scope: Cluster}
