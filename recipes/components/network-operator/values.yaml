nfd:
  enabled: false # the nfd component supplies it
  deployNodeFeatureRules: true # labels the nodes that have Mellanox NICs
