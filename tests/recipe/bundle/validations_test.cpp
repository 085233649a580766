#include "harness/support/yaml/json.h"
#include "harness/support/yaml/reader.h"
#include "tests/recipe/bundle/later_fixture.h"

namespace aicr::test {
namespace {

class Validations : public LaterBundling {
 protected:
  void declare(const std::string& component, const std::string& function, const std::string& ref = "",
               const std::string& entry = "") {
    add(component, "validations: [{function: Check" + function + ", severity: error}], " + entry, ref);
  }

  // Each case is settings with blanks between them, and the refusal's code. One without a value is --dynamic.
  void expect(const std::vector<std::pair<std::string, std::string>>& cases) const {
    for (const auto& [settings, code] : cases) {
      Strings set;
      Strings dynamic;
      for (const std::string& setting : split_words(settings))
        (contains(setting, "=") ? set : dynamic).push_back("'" + setting + "'");
      EXPECT_EQ(refusal_code(fmt::format("{{set: [{}], dynamic: [{}]}}", join(set, ","), join(dynamic, ","))), code)
          << settings;
    }
  }

  const std::string failed_ = "validation-failed";
  const std::string guarded_ = "guarded-path";
};

TEST_F(Validations, WarnOfAnUnknownFunctionThatCannotRefuseTheBundle) {
  add("web",
      "validations: [{function: CheckMild}, {function: CheckNew, severity: error, conditions: {service: [oke]}}], ",
      "");
  EXPECT_THAT(warnings(), ElementsAre(StartsWith("unknown-validation"), StartsWith("unknown-validation")));
}

TEST_F(Validations, LeaveAGapWhereAnUnknownFunctionCouldRefuseTheBundle) {
  declare("web", "SomethingNew");
  EXPECT_EQ(refusal_code(), "unknown-rule");
}

TEST_F(Validations, WantKeyedTolerations) {
  declare("web", "WildcardAcceleratedToleration");
  EXPECT_EQ(refusal_code(), "flag-missing");
  EXPECT_EQ(refusal_code("accelerated-node-toleration: ['a:NoSchedule', ':NoExecute']"), "flag-missing");
  EXPECT_EQ(refusal_code("accelerated-node-toleration: 'a:NoSchedule'"), "none");
  declare(
      "web", "WildcardAcceleratedToleration",
      "manifestFiles: [" + manifest("components/nodewright-customizations/manifests/toolkit-hardening-aks.yaml") + "]");
  EXPECT_EQ(refusal_code(), "none");
  add("web",
      "validations: [{function: CheckWildcardAcceleratedToleration, severity: error, conditions: {service: [aks]}}]");
  EXPECT_EQ(refusal_code(), "none");
}

TEST_F(Validations, WantFlagsOrOtherComponents) {
  declare("web", "AcceleratedSelectorMissing");
  EXPECT_EQ(refusal_code(), "flag-missing");
  EXPECT_EQ(refusal_code("accelerated-node-selector: a=b"), "none");
  add("network-operator", "valueOverrideKeys: [networkoperator]");
  declare("web", "NetworkOperatorEnabled");
  expect({{"", "none"}, {"networkoperator:enabled=false", failed_}});
  declare("web", "HostMofedWithoutNetworkOperator", "", "valueOverrideKeys: [gpuoperator]");
  expect({{"", "none"},
          {"networkoperator:enabled=false", "flag-missing"},
          {"networkoperator:enabled=false gpuoperator:driver.rdma.useHostMofed=false", "none"}});
  declare("web", "GB300HostKernelGranule");
  expect({{"", "host-assumption"}, {"web:tuningEnabled=false", "none"}});
}

TEST_F(Validations, WantAGateKeyThatFitsAnAnnotation) {
  declare("web", "NodewrightRuntimeRequiredTaintKey", "", "nodeScheduling: {accelerated: {taintStrPaths: [taint]}}");
  EXPECT_EQ(refusal_code("workload-gate: 'a.io/b=c:NoSchedule'"), "flag-missing");
  EXPECT_EQ(refusal_code("workload-gate: '" + std::string(54, 'a') + ":NoSchedule'"), "flag-missing");
  EXPECT_EQ(refusal_code("workload-gate: '" + std::string(53, 'a') + ":NoSchedule'"), "none");
  expect({{"", "none"}, {"web:taint=a/b:NoSchedule", failed_}, {"web:taint", guarded_}});
}

TEST_F(Validations, BlockASecondProblemDetectorEvenAsAWarning) {
  add("web", "validations: [{function: CheckNPDNotDuplicatingProviderNPD, severity: warning}]");
  EXPECT_EQ(refusal_code(), "none");
  edit_recipe("criteria: {service: aks}");
  EXPECT_EQ(refusal_code(), failed_);
  edit_recipe("criteria: {os: talos}");
  EXPECT_EQ(refusal_code(), failed_);
}

TEST_F(Validations, WantOneOwnerOfTheDriver) {
  declare("gpu-operator", "DriverOwnershipCoherence", "", "valueOverrideKeys: [op]");
  expect({{"", "none"},
          {"op:hostPaths.driverInstallDir=/a/..", failed_},
          {"op:hostPaths.driverInstallDir=a", failed_},
          {"op:driver.enabled=False", failed_},
          {"op:toolkit=1", failed_},
          {"op:driver.enabled", guarded_}});
  add("nvidia-dra-driver-gpu", "valueOverrideKeys: [dra]");
  expect({{"", failed_},
          {"dra:nvidiaDriverRoot=/run/nvidia/driver/", "none"},
          {"dra:nvidiaDriverRoot=/a op:hostPaths.driverInstallDir=/a", "none"},
          {"dra:nvidiaDriverRoot=/ op:driver.enabled=false", "none"},
          {"dra:nvidiaDriverRoot=run op:driver.enabled=false", failed_},
          {"dra:nvidiaDriverRoot=/run/nvidia/driver op:driver.enabled=false", failed_},
          {"dra:nvidiaDriverRoot", guarded_}});
  EXPECT_THAT(refusal("set: 'dra:nvidiaDriverRoot=/a'"), AllOf(HasSubstr("/run/nvidia/driver"), HasSubstr("/a")));
  add("gcp-driver-installer");
  edit_recipe("metadata: {gpuDriverState: absent}");
  expect({{"op:driver.enabled=false", failed_},
          {"op:driver.enabled=false gcp-driver-installer:installer.enabled=true", "none"}});
  edit_recipe("metadata: {gpuDriverState: Absent}");
  expect({{"op:driver.enabled=false", failed_}});
}

TEST_F(Validations, WantTheRecordedTcpxoInterfaces) {
  declare("web", "GKETCPXOInterfacesCoherence");
  EXPECT_EQ(refusal_code(), "none");
  declare("web", "GKETCPXOInterfacesCoherence",
          "overrides: {tcpxoInterfaces: [{interfaceName: eth1, network: a}]}, manifestFiles: [" +
              manifest("components/web/torch-distributed-tcpxo-cluster-training-runtime.yaml") + "]");
  EXPECT_EQ(refusal_code(), "flag-missing");
  edit_recipe("body: {configuration: {gke: {tcpxoInterfaces: [{interfaceName: eth1, network: b}]}}}");
  EXPECT_EQ(refusal_code(), failed_);
  edit_recipe("body: {configuration: {gke: {tcpxoInterfaces: [{interfaceName: eth1, network: a}]}}}");
  EXPECT_EQ(refusal_code(), "none");
}

TEST_F(Validations, WantADriverThatNVSentinelCanSee) {
  declare("web", "NVSentinelDriverLabelDetectable");
  EXPECT_EQ(refusal_code(), "none");
  add("gpu-operator", "", "overrides: {driver: {enabled: false}}");
  const std::string unread = "web:global.metadataCollector.enabled=false web:global.syslogHealthMonitor.enabled=false";
  expect({{"", failed_},
          {"gpu-operator:driver.enabled=true", "none"},
          {"web:labeler.assumeDriverInstalled=true", "none"},
          {"web:labeler.assumeDriverInstalled=true web:labeler", guarded_},
          {"web:global.metadataCollector.enabled=false", failed_},
          {unread, "none"},
          {unread + " web:global", guarded_}});
  edit_recipe("{criteria: {service: gke, os: cos}, metadata: {selectedProfile: {name: gpuStack, value: dra}}}");
  EXPECT_EQ(refusal_code(), "none");
}

TEST_F(Validations, WantOneRuntimeClass) {
  declare("web", "NVSentinelRuntimeClassCoherence");
  add("gpu-operator", "valueOverrideKeys: [op]");
  const std::string off = "op:operator.runtimeClass=other web:global.metadataCollector.enabled=false";
  expect({{"", "none"},
          {"op:operator.runtimeClass=other", failed_},
          {"web:metadata-collector.runtimeClassName=other", failed_},
          {"op:operator.runtimeClass=other web:metadata-collector.runtimeClassName=other", "none"},
          {"op:operator.runtimeClass", guarded_},
          {off, "none"},
          {off + " web:global", guarded_}});
  EXPECT_EQ(refusal_code(R"(set-json: 'web:metadata-collector.runtimeClassName=""')"), "none");
}

TEST_F(Validations, WantAnEndpointForTraces) {
  declare("web", "NVSentinelTracingEndpointRequired");
  expect({{"", "none"},
          {"web:global.tracing.enabled=true", "flag-missing"},
          {"web:global.tracing.enabled=true web:global.tracing.endpoint=a:1", "none"},
          {"web:global.tracing.enabled", guarded_},
          {"web:global.tracing.enabled web:global.tracing.endpoint=a:1", "none"},
          {"web:global.tracing.endpoint", "none"}});
}

TEST_F(Validations, WantNicsForTheNicMonitor) {
  declare("web", "NVSentinelNicHealthMonitorRequiresMetadataCollector",
          "overrides: {global: {nicHealthMonitor: {enabled: true}}}");
  const std::string off = "web:global.metadataCollector.enabled=false";
  expect({{"", "none"},
          {off, failed_},
          {off + " web:nic-health-monitor.nicInclusionRegexOverride=mlx.*,", "none"},
          {off + " web:nic-health-monitor.nicInclusionRegexOverride=a,(", failed_},
          {"web:global.metadataCollector.enabled", guarded_}});
}

TEST_F(Validations, WantPodGroupsForPreflight) {
  declare("web", "NVSentinelPreflightGangSchedulerRequired",
          "overrides: {global: {preflight: {enabled: true}}, preflight: {gangDiscovery: {podGroupGVR: {group: "
          "scheduling.run.ai, version: v2alpha2, resource: podgroups}}}}");
  expect({{"", failed_}, {"web:preflight.gangCoordination.enabled=false", "none"}});
  add("runai-cluster");
  EXPECT_THAT(refusal(), HasSubstr("dependencyRefs"));
  add("kai-scheduler");
  expect({{"", "none"},
          {"web:preflight.gangDiscovery.podGroupGVR.version=v1", failed_},
          {"web:global.preflight.enabled", guarded_}});
}

TEST_F(Validations, PutARefusalBeforeWhatTheHarnessCannotTell) {
  add("web",
      "validations: [{function: CheckNew, severity: error}, {function: CheckNetworkOperatorEnabled, severity: error}]");
  EXPECT_EQ(refusal_code(), failed_);
}

TEST_F(Validations, LookAtNicLabelsOnlyUnderTheirSwitch) {
  add("network-operator");
  add("nfd", "", "overrides: {worker: {config: {core: {noPublishFeatures: [pci.device]}}}}");
  EXPECT_EQ(refusal_code(), "none");
  follow("nfd-nic-label");
  EXPECT_EQ(refusal_code(), failed_);
}

const Value& validation_cases() {
  static const Value cases = data(read_file(source_root() / "tests/recipe/bundle/validation_cases.yaml"));
  return cases;
}

// The parameter names a function, or a component that has rules of its own.
class ValidationRules : public LaterBundling, public testing::WithParamInterface<std::string> {
 protected:
  // "passed", or "refused" or "warned" and then the finding.
  std::string outcome_with(const Value& edits) {
    Value world = validation_cases()[GetParam()]["sound"];
    for (const Entry& edit : edits.entries())
      world = yaml::set_path(world, yaml::parse_path(edit.key), edit.value == "absent" ? Value() : edit.value);
    const Value components = world.without("recipe").without("namespaces").without("dynamic");
    for (const auto& component : components.entries()) {
      const Value ref = Value::map({{"namespace", world["namespaces"][component.key]}, {"overrides", component.value}});
      const std::string fields = std::string(trim(yaml::to_json(ref)));
      add(component.key, component.key == "web" ? "validations: [{function: " + GetParam() + "}]" : "",
          fields.substr(1, fields.size() - 2));
    }
    edit_recipe(yaml::to_json(world["recipe"].or_else(Value::map({}))));
    try {
      return with_plan(yaml::to_json(Value::map({{"dynamic", world["dynamic"]}})),
                       [](const auto&, const auto&, const bundle::Plan& plan) {
                         return plan.warnings.empty() ? "passed" : told("warned", plan.warnings.front());
                       });
    } catch (const Error& error) {
      return told("refused", error.finding());
    }
  }

  static std::string told(std::string_view outcome, const Finding& finding) {
    return fmt::format("{} {}: {}", outcome, finding.code.str(), finding.message);
  }

  static bool is_said_by(const Value& rule, const std::string& outcome) {
    const Strings pieces = split(replace_all(rule["says"].text(), "${", "}"), '}');
    for (std::size_t literal = 0; literal < pieces.size(); literal += 2) {
      if (!contains(outcome, pieces[literal])) return false;
    }
    return true;
  }
};

TEST_P(ValidationRules, EachFiresAndLetsANearMissPass) {
  follow("nfd-nic-label");
  EXPECT_EQ(outcome_with({}), "passed");
  Strings outcomes;
  for (const Value& each : validation_cases()[GetParam()]["cases"].items()) {
    const Value& expected = each.items().at(0);
    const std::string verdict = split_words(expected.text()).front();
    outcomes.push_back(outcome_with(each.items().at(1)));
    EXPECT_THAT(outcomes.back(),
                AllOf(StartsWith(verdict), HasSubstr(std::string(trim(expected.text().substr(verdict.size()))))))
        << "line " << expected.where().line;
  }
  const Value all = yaml::read_builtin("harness/recipe/bundle/data/validations.yaml");
  const Value definition = all["functions"][GetParam()].or_else(all["always"][GetParam()]);
  for (const Value& rule : definition["rules"].items()) {
    const auto fires = [&](const std::string& outcome) { return is_said_by(rule, outcome); };
    EXPECT_TRUE(std::ranges::any_of(outcomes, fires)) << "no case for " << rule.where().str();
  }
}

INSTANTIATE_TEST_SUITE_P(Later, ValidationRules, testing::ValuesIn(validation_cases().keys()),
                         [](const testing::TestParamInfo<std::string>& named) { return named.param; });

}  // namespace
}  // namespace aicr::test
