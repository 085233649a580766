# The chart was once called skyhook-operator; this keeps object names the same under either name.
fullnameOverride: skyhook-operator
