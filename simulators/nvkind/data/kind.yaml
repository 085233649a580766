# The cluster that nvkind creates, unless a scenario has its own template. A whole stack that starts at once on one
# host can starve the control plane until it loses its leases, so it gets what AICR's own nightly run gives it.
requests:
  etcd: {cpu: "1", memory: 1Gi}
  kube-apiserver: {cpu: "1", memory: 1Gi}
  kube-controller-manager: {cpu: "1", memory: 512Mi}
  kube-scheduler: {cpu: 500m, memory: 256Mi}
leaderElection:
  leader-elect-lease-duration: 300s
  leader-elect-renew-deadline: 240s
  leader-elect-retry-period: 10s
# For the requests stage. The log is never rotated, so that one file has it all.
auditLog: &log /var/log/kubernetes/audit.log
apiServer:
  arguments: {audit-policy-file: /audit/policy.yaml, audit-log-path: *log, audit-log-maxsize: "100000"}
  volumes:
    - {name: audit-policy, hostPath: /audit, mountPath: /audit, readOnly: true}
    - {name: audit-log, hostPath: /var/log/kubernetes, mountPath: /var/log/kubernetes, pathType: DirectoryOrCreate}
worker:
  role: worker
  # The container toolkit takes this mount as a request for all GPUs.
  extraMounts: [{hostPath: /dev/null, containerPath: /var/run/nvidia-container-devices/all}]
