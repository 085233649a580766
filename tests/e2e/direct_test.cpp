// Direct components: how they resolve and bundle, and their scripts against a simulated OLM.
#include "harness/recipe/bundle/read.h"
#include "simulators/kwok/platform_operators.h"
#include "tests/helpers/cluster.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

constexpr std::string_view subscription_manifest = R"(# Not a template: {{{{ .Values }}}}
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata: {{name: shared, namespace: operators}}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {{name: {0}-sub, namespace: operators, annotations: {{aicr-harness/olm: "{1}"}}}}
spec: {{name: {0}}}
)";

class DirectProject : public testing::Test, protected Project {
 protected:
  // `fault` is for the simulated OLM.
  void add_operator(const std::string& name, std::string_view fault = "") {
    add(name, fmt::format(subscription_manifest, name, fault), ", olm: true");
  }

  void add(const std::string& name, std::string_view manifest, std::string_view more = "") {
    const std::string file = fmt::format("recipes/components/{}/direct/objects.yaml", name);
    write(file, manifest);
    write("recipes/registry.yaml",
          read("recipes/registry.yaml") +
              fmt::format("  - {{name: {}, direct: {{sourceFile: {}{}}}}}\n", name, file, more));
    refs_ += fmt::format("- {{name: {}, namespace: operators}}\n", name);
    overlay("ocp", "criteria: {service: ocp}\ncomponentRefs:\n" + refs_);
  }

  process::Result bundle(const std::string& flags = "") const {
    return harness(split_words(
        "bundle -r recipes/overlays/ocp.yaml -o out --set cm:enabled=false --set gpu:enabled=false " + flags));
  }

  Value ref_of(const std::string& name, const std::string& ref) const {
    overlay("ocp-training", "base: ocp\ncriteria: {service: ocp, intent: training}\ncomponentRefs:\n- " + ref);
    const Value result = harness_json(split_words("recipe --service ocp --intent training"));
    return yaml::find_named(result["componentRefs"], name).or_else(result["findings"]);
  }

 private:
  std::string refs_;
};

using Direct = DirectProject;

TEST_F(Direct, ShipsItsManifestUntouchedWithTwoScripts) {
  add_operator("nfd");
  add("plain", "{apiVersion: v1, kind: ConfigMap, metadata: {name: \"it's $(here)\"}}\n");
  ASSERT_EQ(bundle().status, 0);
  EXPECT_THAT(list_folder(path("out/001-nfd")), ElementsAre("install.sh", "objects.yaml", "uninstall.sh"));
  EXPECT_EQ(read("out/001-nfd/objects.yaml"), read("recipes/components/nfd/direct/objects.yaml"));
  EXPECT_THAT(read("out/001-nfd/install.sh"), HasSubstr("wait_for_operator 'operators' 'nfd-sub'"));
  EXPECT_THAT(read("out/002-plain/install.sh"), Not(HasSubstr("installedCSV")));
  const bundle::Plan plan = bundle::read_bundle(path("out"));
  EXPECT_TRUE(plan.releases.at(0)->is_olm());
  EXPECT_TRUE(plan.releases.at(1)->is_direct() && !plan.releases.at(1)->is_olm());
  EXPECT_EQ(process::run({path("out/deploy.sh"), {"--", "--dry-run"}}).status, 2) << "kubectl would not be a dry run";
}

TEST_F(Direct, HasScriptsThatPassShellcheck) {
  add_operator("nfd");
  add("plain", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n");
  ASSERT_EQ(bundle().status, 0);
  const process::Result result = process::run(
      {"shellcheck",
       {"deploy.sh", "001-nfd/install.sh", "001-nfd/uninstall.sh", "002-plain/install.sh", "002-plain/uninstall.sh"},
       {},
       path("out")});
  EXPECT_TRUE(result.ok()) << result.out;
}

TEST_F(Direct, IsRefusedByEveryOtherDeployer) {
  add_operator("nfd");
  for (const std::string deployer : {"argocd", "flux", "helmfile"}) {
    const process::Result result = bundle("-d " + deployer);
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(deployer + " cannot take the Direct component nfd"));
  }
  EXPECT_FALSE(fs::exists(path("out")));
}

TEST_F(Direct, LeavesTheOldTypesFieldsBehind) {
  add_operator("nfd");
  EXPECT_EQ(ref_of("certs", "{name: certs, type: direct, sourceFile: a.yaml, namespace: a}"),
            data("{name: certs, type: Direct, source: '', sourceFile: a.yaml, namespace: a}"));
  overlay("ocp", "criteria: {service: ocp}\ncomponentRefs: [{name: nfd, namespace: a, olm: true, sourceFile: a.yaml}]");
  EXPECT_EQ(ref_of("nfd", "{name: nfd, type: Helm, source: 'oci://a', version: 1.0.0}"),
            data("{name: nfd, type: Helm, source: 'oci://a', version: 1.0.0, namespace: a}"));
}

TEST_F(Direct, MustBeCoherent) {
  add_operator("nfd");
  const auto fault = [&](const std::string& ref) { return ref_of("", ref).items().at(0)["message"].text(); };
  EXPECT_THAT(fault("{name: nfd, version: 1.0.0}"), HasSubstr("nothing reads its 'version'"));
  EXPECT_THAT(fault("{name: certs, type: Direct}"), HasSubstr("has no sourceFile"));
  EXPECT_THAT(fault("{name: certs, olm: true}"), HasSubstr("has 'olm' but is not Direct"));
  EXPECT_THAT(bundle("--set nfd:channel=beta").err, HasSubstr("takes no values, so 'channel' does nothing"));
  const auto with_manifest = [&](std::string_view text) {
    write("recipes/components/nfd/direct/objects.yaml", text);
    return bundle().err;
  };
  EXPECT_THAT(with_manifest("# Nothing.\n"), HasSubstr("has nothing to apply"));
  EXPECT_THAT(with_manifest("{kind: Secret, metadata: {name: a}}\n"), HasSubstr("has no Subscription"));
  EXPECT_THAT(with_manifest("kind: Secret\nmetadata:\n  name: a\n  namespace: {{ .Release.Namespace }}\n"),
              HasSubstr("objects.yaml:"));
  replace("recipes/registry.yaml", "{name: nfd, ", "{name: nfd, helm: {defaultVersion: 1.0.0}, ");
  EXPECT_THAT(error_of([&] { load(); }), HasSubstr("has helm and direct; give it exactly one"));
}

class OnClusterDirect : public DirectProject {
 protected:
  process::Result script(const std::string& name, const std::string& timeout = "20") {
    return process::run(cluster_.plane().against_cluster(
        {path("out/" + name), {}, {{"AICR_OLM_CSV_TIMEOUT", timeout}, {"AICR_OLM_CSV_INTERVAL", "0.1"}}}));
  }

  Strings names_of(const std::string& version, const std::string& plural) {
    Strings names;
    const Value list =
        cluster_.api()
            .must("GET", fmt::format("/apis/operators.coreos.com/{}/namespaces/operators/{}", version, plural))
            .json();
    for (const Value& item : list["items"].items())
      names.push_back(split(item["metadata"]["name"].text(), '.').front());
    return names;
  }

  kwok::ControlPlane& plane() { return cluster_.plane(); }

 private:
  Cluster cluster_;
};

TEST_F(OnClusterDirect, WaitsForAndRemovesOnlyItsOwnOperator) {
  add_operator("broken", "fail");
  add_operator("gpu-operator-certified");
  add_operator("late", "never");
  add_operator("nfd");
  add("policy", "{apiVersion: nvidia.com/v1, kind: ClusterPolicy, metadata: {name: a}}\n");
  ASSERT_EQ(bundle().status, 0);
  const operators::Models& models = operators::Models::built_in();
  const kwok::PlatformOperators olm(plane(), models, operators::platform_definitions(models, "ocp"));

  for (const char* folder : {"002-gpu-operator-certified", "004-nfd", "005-policy"}) {
    const process::Result installed = script(std::string(folder) + "/install.sh");
    ASSERT_TRUE(installed.ok()) << installed.err;
  }
  // The namespace now has CSVs that have succeeded, which these two must not take for their own.
  const process::Result failed = script("001-broken/install.sh");
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err, HasSubstr("of the Subscription broken-sub failed: the fault was injected"));
  const process::Result late = script("003-late/install.sh", "1");
  EXPECT_EQ(late.status, 1);
  EXPECT_THAT(late.err, HasSubstr("late-sub reports no CSV after 1 s"));
  EXPECT_EQ(script("004-nfd/install.sh", "soon").status, 2);

  for (const char* folder : {"005-policy", "004-nfd", "004-nfd", "003-late", "001-broken"}) {
    const process::Result removed = script(std::string(folder) + "/uninstall.sh");
    ASSERT_TRUE(removed.ok()) << removed.err;
  }
  EXPECT_THAT(names_of("v1alpha1", "clusterserviceversions"), ElementsAre("gpu-operator-certified"));
  EXPECT_THAT(names_of("v1alpha1", "subscriptions"), ElementsAre("gpu-operator-certified-sub"));
  EXPECT_THAT(names_of("v1", "operatorgroups"), ElementsAre("shared"));
  ASSERT_TRUE(script("002-gpu-operator-certified/uninstall.sh").ok());
  EXPECT_THAT(names_of("v1alpha1", "clusterserviceversions"), IsEmpty());
  EXPECT_THAT(names_of("v1", "operatorgroups"), IsEmpty());
}

}  // namespace
}  // namespace aicr::test
