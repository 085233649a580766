# What a node profile can list under `provides` and `offers`.
software: [driver, toolkit, device-plugin]
# And what it can list besides, which is never assumed: a pod of the provider's that installs the driver, and MOFED.
rareSoftware: [driver-installer, mofed]

# A second copy of these does no harm.
mayBeDoubled: [toolkit]
# A recipe's copy of these steps aside where the host has one, as k8s-driver-manager does. The node works without it.
yieldsToProvider: [driver]

# Bare metal. A recipe that names no service is tried on its nodes.
plainService: generic

# The ID in /etc/os-release, by how a profile's `osImage` begins.
operatingSystems:
  Ubuntu: ubuntu
  Container-Optimized OS: cos
  Debian: debian
  Oracle Linux: ol
  Red Hat Enterprise Linux CoreOS: rhcos
  Red Hat Enterprise Linux: rhel
  Amazon Linux: amzn
  Rocky Linux: rocky
  SUSE: sles
  Talos: talos
# Its VERSION_ID, where the `osImage` holds none. Without one, the real GPU operator stops.
usualVersions: {cos: "121", rhcos: "4.19", talos: v1.11.0}
