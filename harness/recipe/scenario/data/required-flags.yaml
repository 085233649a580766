# What `fillRequired: true` gives a recipe whose bundle aicr would otherwise refuse. These are clauses as under a
# scenario's `recipes`, but they never replace a flag that the scenario gives, and a `validation` counts only with
# the severity error.
- when: {registryField: nodeScheduling.system.requireNodeSelector*}
  flags: {system-node-selector: aicr.run/node-type=system}
- when: {registryField: nodeScheduling.accelerated.requireNodeSelector*}
  flags: {accelerated-node-selector: aicr.run/node-type=accelerated}
- when: {validation: CheckAcceleratedSelectorMissing}
  flags: {accelerated-node-selector: aicr.run/node-type=accelerated}
- when: {validation: CheckWildcardAcceleratedToleration}
  flags: {accelerated-node-toleration: "nvidia.com/gpu=present:NoSchedule"}
- when: {registryField: sharedStorageClassPaths}
  flags: {shared-storage-class: shared-files}
- when: {unset: installTimeSecretPaths}
  flags: {dynamic: "{component}:{path}"}
- when: {unset: requiredValues}
  flags: {set: "{component}:{path}=example"}
