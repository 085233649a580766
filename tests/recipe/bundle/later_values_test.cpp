#include "tests/recipe/bundle/later_fixture.h"

namespace aicr::test {
namespace {

using LaterValues = LaterBundling;

TEST_F(LaterValues, RequiresSelectors) {
  const char* entry = "nodeScheduling: {system: {nodeSelectorPaths: [a.selector], requireNodeSelector: true}}";
  add("web", entry);
  EXPECT_THAT(refusal(), AllOf(StartsWith("flag-missing"), HasSubstr("--system-node-selector")));
  EXPECT_EQ(refusal_code("system-node-selector: a=b"), "none");
  EXPECT_EQ(refusal_code("{system-node-selector: a=b, set-json: 'web:a.selector=null'}"), "flag-missing");
  EXPECT_EQ(refusal_code("{system-node-selector: a=b, dynamic: 'web:a'}"), "guarded-path");
  add("web", entry, "overrides: {a: {selector: {}}}");
  EXPECT_EQ(refusal_code(), "none");
}

TEST_F(LaterValues, RequiresASelectorOnceStorageIsChosen) {
  add("web",
      "storageClassPaths: [own], sharedStorageClassPaths: [shared], nodeScheduling: {accelerated: "
      "{nodeSelectorPaths: [selector], requireNodeSelectorIfStorageClassSet: true}}");
  EXPECT_EQ(refusal_code(), "none");
  EXPECT_EQ(refusal_code("storage-class: a"), "flag-missing");
  EXPECT_EQ(refusal_code("shared-storage-class: a"), "flag-missing");
  EXPECT_EQ(refusal_code("dynamic: 'web:own'"), "guarded-path");
  EXPECT_EQ(values("web", "{storage-class: a, shared-storage-class: b, accelerated-node-selector: c=d}"),
            data("{own: a, shared: b, selector: {c: d}}"));
}

TEST_F(LaterValues, MountsSharedVolumes) {
  const char* entry = "sharedStorageClassPaths: [storage.home.storageClassName, storage.data.storageClassName]";
  const std::string overrides =
      "overrides: {nodesets: {gpu: {}}, storage: {enabled: true, home: {name: h, size: 1Gi}, data: {name: d, size: "
      "2Gi}}}";
  add("slinky-slurm", entry, overrides);
  EXPECT_THAT(refusal(), HasSubstr("preManifestFiles"));
  EXPECT_EQ(refusal_code("set: 'slinky-slurm:storage.enabled=false'"), "none");
  add("slinky-slurm", entry,
      overrides + ", preManifestFiles: [" + manifest("components/slinky-slurm/manifests/shared-storage-pvcs.yaml") +
          "]");
  EXPECT_THAT(refusal("storage-class: a"), AllOf(StartsWith("flag-missing"), HasSubstr("--shared-storage-class")));
  EXPECT_EQ(values("slinky-slurm", "shared-storage-class: nfs")["nodesets"]["gpu"], data(R"(
slurmd: {volumeMounts: [{name: shared-home, mountPath: /home}, {name: shared-data, mountPath: /scratch/fsw}]}
podSpec:
  volumes:
    - {name: shared-home, persistentVolumeClaim: {claimName: h}}
    - {name: shared-data, persistentVolumeClaim: {claimName: d}})"));
  for (const char* slip :
       {"storage.data.name=h", "storage.home.size=0Gi", "storage.other=1", "nodesets.gpu.podSpec=1"}) {
    EXPECT_EQ(refusal_code(fmt::format("{{shared-storage-class: nfs, set: 'slinky-slurm:{}'}}", slip)),
              "validation-failed")
        << slip;
  }
}

TEST_F(LaterValues, RequiresValuesAndKeepsSecretsOut) {
  add("web", "requiredValues: [url, auth.token], installTimeSecretPaths: [auth.token]");
  EXPECT_THAT(refusal(), AllOf(StartsWith("flag-missing"), HasSubstr("--set web:url=")));
  EXPECT_THAT(refusal("set: 'web:url=a'"), HasSubstr("give --dynamic web:auth.token"));
  EXPECT_EQ(refusal_code("{set: ['web:url=a', 'web:auth.token=b'], dynamic: 'web:auth.token'}"), "validation-failed");
  EXPECT_EQ(refusal_code("dynamic: ['web:url', 'web:auth']"), "none");
  EXPECT_EQ(refusal_code("dynamic: ['web:url', 'web:auth']", Deployer::flux), "unsupported-by-deployer");
  add("web", "installTimeSecretPaths: [auth.token]");
  EXPECT_EQ(refusal_code("{}", Deployer::flux), "none");
}

TEST_F(LaterValues, ScopesScrapingToWhatIsQueried) {
  const char* server =
      "telemetry: {promqlServer: {namespaceSelectorPaths: [p.namespaces], monitorSelectorPaths: [p.monitors], "
      "scrapeClassesPath: p.classes}}";
  add("prom", server);
  add("web", "telemetry: {promql: {monitorsFrom: [gpu], series: [b, a.*]}}");
  EXPECT_EQ(values("prom")["p"], data(R"(
namespaces: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [gpu, prom-ns]}]}
monitors: {matchExpressions: []}
classes:
  - name: aicr-promql-consumers
    default: true
    metricRelabelings: [{action: keep, sourceLabels: [__name__], regex: '^(?:(?:a.*)|(?:b))$'}])"));
  EXPECT_EQ(refusal_code("set: 'gpu:enabled=false'"), "validation-failed");
  EXPECT_EQ(refusal_code("set: ['gpu:enabled=false', 'prom:enabled=false']"), "none");
  EXPECT_EQ(refusal_code("dynamic: 'prom:p'"), "owned-path");
  add("prom", server, "overrides: {p: {monitors: {}}}");
  EXPECT_THAT(refusal(), HasSubstr("remove it here"));
  add("other", server);
  EXPECT_THAT(refusal(), HasSubstr("both PromQL servers"));
}

TEST_F(LaterValues, GivesAPathOfBothTiersBothTolerations) {
  add("web", "nodeScheduling: {system: {tolerationPaths: [t]}, accelerated: {tolerationPaths: [t]}}");
  const char* flags =
      "{system-node-toleration: ['s:NoSchedule', 'g:NoSchedule', '*'], accelerated-node-toleration: 'g:NoSchedule'}";
  EXPECT_EQ(values("web", flags)["t"].size(), 1);
  follow("shared-tolerations");
  EXPECT_EQ(values("web", flags)["t"],
            data("[{key: s, operator: Exists, effect: NoSchedule}, {key: g, operator: Exists, effect: NoSchedule}]"));
}

TEST_F(LaterValues, AppendsATolerationOnce) {
  add("web", "nodeScheduling: {system: {tolerationPaths: [t]}}", "overrides: {t: [{operator: Exists}]}");
  EXPECT_EQ(values("web")["t"].size(), 2);
  follow("tolerations-appended-once");
  EXPECT_EQ(values("web")["t"].size(), 1);
}

TEST_F(LaterValues, WiresDraEviction) {
  add("gpu-operator", "", "overrides: {driver: {manager: {env: [{name: A, value: b}]}}}");
  add("dra-node-labeler");
  add("nvidia-dra-driver-gpu", "",
      "dependencyRefs: [dra-node-labeler], overrides: {kubeletPlugin: {nodeSelector: {a: b, "
      "nvidia.com/dra-kubelet-plugin: x}}}");
  EXPECT_TRUE(files().contains("dra-node-labeler/values.yaml"));
  follow("dra-labeler-on-request");
  EXPECT_THAT(files().at("recipe.yaml"), Not(HasSubstr("dra-node-labeler")));
  const std::string label = "dra-eviction-node-label: x.io/k=v";
  EXPECT_EQ(values("dra-node-labeler", label), data("{enabled: true, labelKey: x.io/k, labelValue: v}"));
  EXPECT_EQ(values("nvidia-dra-driver-gpu", label)["kubeletPlugin"]["nodeSelector"], data("{a: b, x.io/k: v}"));
  EXPECT_EQ(values("gpu-operator", label)["driver"]["manager"]["env"],
            data("[{name: A, value: b}, {name: NODE_LABEL_FOR_GPU_POD_EVICTION, value: x.io/k}]"));
  EXPECT_FALSE(files(label + "\nset: 'gpu-operator:enabled=false'").contains("dra-node-labeler/values.yaml"));
  EXPECT_EQ(refusal_code(label + "\ndynamic: 'gpu-operator:driver.manager'"), "owned-path");
  EXPECT_EQ(refusal_code(label + "\nset: 'gpu-operator:driver.manager.env=1'"), "validation-failed");
  EXPECT_EQ(refusal_code("dra-eviction-node-label: k"), "bad-flag");
}

TEST_F(LaterValues, AnnotatesDraWithTheOperatorsChannel) {
  add("nvidia-dra-driver-gpu-ocp");
  add("gpu-operator-ocp-olm", "", "overrides: {subscription: {channel: v25.10}}");
  replace("recipes/overlays/eks-training.yaml", "componentRefs:\n",
          "componentRefs:\n    - {name: gpu-operator-ocp, type: Helm, namespace: a, manifestFiles: [" +
              manifest("components/web/a.yaml") + "]}\n");
  EXPECT_EQ(values("nvidia-dra-driver-gpu-ocp")["controller"]["podAnnotations"],
            data("{aicr.run/gpu-operator-chart-version: v25.10}"));
}

TEST_F(LaterValues, KeepsDrainsOffTheRecipesNamespaces) {
  add("nvsentinel", "", "overrides: {global: {nodeDrainer: {enabled: true}}}");
  const auto drainer = [&](const std::string& setting) {
    return values("nvsentinel", "set: ['tuning:enabled=false', 'nvsentinel:" + setting + "']")["node-drainer"];
  };
  EXPECT_FALSE(drainer("a=b").exists());
  follow("drain-scope");
  const std::string pattern =
      "^(certs|gmp-system|gpu|gpu-operator|kube-system|network-operator|nvsentinel|nvsentinel-ns|skyhook|tuning)$";
  EXPECT_EQ(drainer("a=b")["systemNamespaces"].text(), pattern);
  EXPECT_EQ(drainer("a=b")["userNamespaces"], data("[{name: '*', mode: DeleteAfterTimeout}]"));
  EXPECT_EQ(drainer("node-drainer.systemNamespaces=^own$")["systemNamespaces"].text(), pattern + "|(?:^own$)");
  EXPECT_EQ(drainer("node-drainer.podDrainPolicies=some")["userNamespaces"], data("[]"));
  EXPECT_FALSE(drainer("node-drainer.customDrain.enabled=true")["userNamespaces"].exists());
  EXPECT_FALSE(drainer("global.nodeDrainer.enabled=false").exists());
  EXPECT_EQ(refusal_code("set: 'nvsentinel:node-drainer.systemNamespaces=.*'"), "validation-failed");
  EXPECT_EQ(refusal_code("set: 'nvsentinel:node-drainer.systemNamespaces=('"), "validation-failed");
}

TEST_F(LaterValues, RefusesFlagsThatCannotTakeEffect) {
  const char* flags = "set: ['tuning:enabled=false', 'tuning:a=b']";
  EXPECT_THAT(warnings(flags), ElementsAre(StartsWith("setting-unused")));
  replace("recipes/registry.yaml", "components:\n", "components:\n  - {name: elsewhere}\n");
  EXPECT_EQ(refusal_code("set: 'elsewhere:enabled=false'"), "none");
  follow("refuse-unused-settings");
  EXPECT_EQ(refusal_code(flags), "setting-unused");
  EXPECT_EQ(refusal_code("set: 'elsewhere:enabled=false'"), "setting-unused");
  EXPECT_EQ(refusal_code("set: 'cm:enabled=false'"), "none");
}

TEST_F(LaterValues, RefusesPlacementThatKubernetesWould) {
  const Strings slips{"system-node-selector: a b=c", "workload-selector: a=c d", "accelerated-node-selector: A.io/b=c",
                      "system-node-toleration: '=v:NoSchedule'"};
  for (const std::string& flags : slips) EXPECT_EQ(refusal_code(flags), "none") << flags;
  follow("valid-placement");
  for (const std::string& flags : slips) EXPECT_EQ(refusal_code(flags), "bad-flag") << flags;
  EXPECT_EQ(refusal_code("{system-node-selector: a.io/B_1=, system-node-toleration: ':NoSchedule'}"), "none");
}

TEST_F(LaterValues, SwitchesAManifestWithSet) {
  add("dynamo-platform", "",
      "manifestFiles: [" + manifest("components/dynamo-platform/manifests/a4x-storage-class.yaml") + "]");
  const char* flags = "set: 'dynamo-platform:a4xStorageClass.create=false'";
  EXPECT_TRUE(files(flags).contains("dynamo-platform-post/Chart.yaml"));
  follow("manifest-switches");
  EXPECT_TRUE(files().contains("dynamo-platform-post/Chart.yaml"));
  EXPECT_FALSE(files(flags).contains("dynamo-platform-post/Chart.yaml"));
  EXPECT_EQ(values("dynamo-platform", flags).size(), 0);
  EXPECT_EQ(refusal_code("set: 'dynamo-platform:a4xStorageClass.create=no'"), "bad-flag");
  EXPECT_EQ(refusal_code("set-json: 'dynamo-platform:a4xStorageClass={}'"), "bad-flag");
}

TEST_F(LaterValues, GivesSourceRangesOnlyToALoadBalancer) {
  add("agentgateway", "", "overrides: {serviceType: ClusterIP}");
  EXPECT_EQ(values("agentgateway")["allowedSourceRanges"].size(), 3);
  follow("gateway-service-type");
  EXPECT_FALSE(values("agentgateway")["allowedSourceRanges"].exists());
  EXPECT_EQ(values("agentgateway", "set: 'agentgateway:serviceType=LoadBalancer'")["allowedSourceRanges"].size(), 3);
  EXPECT_EQ(refusal_code("set: 'agentgateway:serviceType=clusterip'"), "validation-failed");
}

TEST_F(LaterValues, KeepsFlagsOffWhatTheConfigurationOwns) {
  add("slinky-slurm", "valueOverrideKeys: [slurm]", "overrides: {accounting: {enabled: true}}");
  add("kubeflow-trainer");
  EXPECT_EQ(refusal_code("set: ['slurm:accounting.enabled=true', 'kubeflow-trainer:tcpxoInterfaces=a']"), "none");
  edit_recipe("body: {configuration: {gke: {tcpxoInterfaces: []}}}");
  EXPECT_EQ(refusal_code("set: 'kubeflow-trainer:tcpxoInterfaces=a'"), "owned-path");
  edit_recipe("body: {configuration: {slurm: {accounting: {mode: customer-managed}}}}");
  EXPECT_EQ(refusal_code("set: 'slurm:enabled=false'"), "owned-path");
  EXPECT_EQ(refusal_code("dynamic: 'slurm:accounting'"), "owned-path");
  EXPECT_EQ(refusal_code(), "flag-missing");
  const std::string database = R"(set-json: 'slurm:accounting.storageConfig={"host": "h", "port": 3306, )"
                               R"("database": "d", "username": "u", "passwordKeyRef": {"name": "n", "key": "k"}}')";
  EXPECT_EQ(refusal_code(database), "none");
  EXPECT_EQ(refusal_code(replace_all(database, "3306", "65536")), "flag-missing");
  edit_recipe("body: {configuration: {slurm: {accounting: {mode: aicr-provided}}}}");
  EXPECT_EQ(refusal_code(database), "owned-path");
  EXPECT_THAT(refusal(), AllOf(StartsWith("validation-failed"), HasSubstr("slurm_acct_db")));
}

TEST_F(LaterValues, LocksAllocationUnderAProfileThatAdvertises) {
  add("gpu-operator");
  add("nvidia-dra-driver-gpu");
  const char* flags = "set: 'nvidia-dra-driver-gpu:resources.gpus.enabled=true'";
  edit_recipe("metadata: {selectedProfile: {name: p, value: v, advertiser: external}}");
  EXPECT_EQ(refusal_code(flags), "none");
  follow("profile-locks-allocation");
  EXPECT_EQ(refusal_code(flags), "profile-locked");
  EXPECT_EQ(refusal_code("set: 'gpu-operator:enabled=false'"), "profile-locked");
  edit_recipe("metadata: {selectedProfile: {name: p, value: v, ownedPaths: {gpu-operator: [devicePlugin.enabled]}}}");
  EXPECT_EQ(refusal_code(flags), "profile-locked");
  edit_recipe(
      "metadata: {selectedProfile: {name: p, value: v, ownedPaths: {gpu-operator: [driver.enabled, enabled]}}}");
  EXPECT_EQ(refusal_code(flags), "none");
}

}  // namespace
}  // namespace aicr::test
