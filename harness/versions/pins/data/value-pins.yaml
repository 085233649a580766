# Paths in Helm values that pin something other than an image. Any other key named `version` is a pin of kind "value".
driver.version:
  kind: driver
  # Its tags are the driver's version and an OS, as in 580.126.20-ubuntu22.04.
  # `repository` and `image` beside the version replace these.
  repository: nvcr.io/nvidia
  image: driver
  # The OS in a tag is the ID of /etc/os-release. That is also its name in a recipe's criteria, but for these.
  osIds: {amazonlinux: amzn}
  # Where the tree pins none, the audit shows the default of these charts, unless the values switch the driver off.
  defaultIn: [gpu-operator]
  switch: driver.enabled
subscription.channel:
  kind: channel
subscription.startingCSV:
  kind: channel
