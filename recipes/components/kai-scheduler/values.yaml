scheduler:
  placementStrategy: binpack # keeps whole nodes free for multi-node jobs
defaultQueue:
  createDefaultQueue: true
