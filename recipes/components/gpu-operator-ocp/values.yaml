driver:
  rdma:
    enabled: false
devicePlugin:
  enabled: true
migManager:
  enabled: false
