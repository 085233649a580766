# The switches of bundling. harness/recipe/tree/rules.h explains the fields.
# docs/compatibility.md is filled from this file.
parallel-argo-waves:
  about: >-
    An Argo CD wave is four times the component's dependency depth, plus 0 for -pre, 1 for the main release and 2 for
    -post.
  since: v1alpha3
parallel-flux-releases:
  about: A Flux release waits for its component's dependencies, not for the release before it.
  since: v1alpha3
parallel-helmfile-releases:
  about: A helmfile release needs only the earlier release of its own component.
  since: v1alpha3
recipe-in-checksums:
  about: checksums.txt covers recipe.yaml.
  since: v1alpha3
sorted-checksums:
  about: checksums.txt is sorted by path.
  since: v1alpha3
recipe-for-every-deployer:
  about: Every deployer writes recipe.yaml, not only helm.
  since: v1beta1
bundle-info:
  about: A bundle has bundle-info.yaml, which lists its settings and releases.
  since: v1beta1
upgrade-guide:
  about: A bundle has UPGRADING.md if a pin lies in a manual or blocked transition.
  since: v1beta1
stamped-charts:
  about: A generated Chart.yaml carries the bundler's version and the component's.
  since: v1beta1
shared-tolerations:
  about: A toleration path of both tiers gets the keyed system tolerations too.
  since: v1beta1
tolerations-appended-once:
  about: A toleration is not appended to a list that has it.
  since: v1beta1
dra-labeler-on-request:
  about: dra-node-labeler is bundled only with --dra-eviction-node-label.
  since: v1beta1
drain-scope:
  about: NVSentinel's drainer is told to spare the namespaces of the recipe's components.
  since: v1beta1
nfd-nic-label:
  about: A bundle with the network operator is refused if NFD would label no NIC node, by pci.device or sources.custom.
  since: v1beta1
refuse-unused-settings:
  about: A flag for a component that is not in the bundle is an error, except enabled=false for a declared one.
  since: v1beta1
valid-placement:
  about: Selectors and tolerations must be valid for Kubernetes.
  since: v1beta1
manifest-switches:
  about: >-
    Certain --set paths, such as dynamo-platform's a4xStorageClass.create, leave out a manifest and never reach the
    values.
  since: v1beta1
gateway-service-type:
  about: A gateway gets default source ranges only if its Service is a LoadBalancer.
  since: v1beta1
profile-locks-allocation:
  about: A profile that decides who advertises GPUs locks all such paths against flags.
  since: v1beta1
