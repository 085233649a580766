jobset:
  install: true # no other component supplies JobSet
