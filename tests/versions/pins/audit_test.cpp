#include <deque>

#include "harness/versions/pins/audit.h"

#include "harness/install/workspace.h"
#include "harness/verdict/conclude/conclude.h"
#include "harness/versions/pins/catalog_page.h"
#include "harness/versions/pins/rewrite.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

using verdict::Status;

class PinAudit : public testing::Test, protected Project {
 protected:
  pins::Survey survey() const {
    return pins::Survey(workspaces_.emplace_back(tree(), policy::load_policy(tree())),
                        pins::Survey::Faults::become_gaps);
  }
  mutable std::deque<install::Workspace> workspaces_;

  void pin_gpu(const std::string& version) const {
    overlay("eks", "criteria: {service: eks}\ncomponentRefs: [{name: gpu, version: '" + version + "'}]");
  }

  void set_policy(const std::string& spec) const {
    write("aicr-harness.yaml", "apiVersion: aicr-harness/v1\nkind: Policy\nspec: " + spec);
  }

  verdict::Verdict concluded(const verdict::Result& result) const {
    return verdict::conclude(result, {tree(), policy::load_policy(tree())});
  }

  verdict::Verdict audit(const std::string& index = "") const {
    const pins::Survey surveyed = survey();
    pins::Pins found = pins::find_pins(surveyed);
    std::erase_if(found, [](const pins::Pin& pin) { return pin.kind != pins::Kind::chart || pin.component != "gpu"; });
    Findings findings = pins::audit_pins(surveyed, found);
    if (!index.empty()) append(findings, pins::look_up(surveyed, found, upstream::Finder({path(index), ""})));
    return concluded(pins::audit_result(surveyed, found, findings, true));
  }
};

TEST_F(PinAudit, FailsAShadowingPinUnlessItsOwnComponentIsWaived) {
  EXPECT_EQ(audit().status, Status::passed);
  pin_gpu("v1.0.0");
  const verdict::Verdict verdict = audit();
  EXPECT_EQ(verdict.status, Status::failed);
  EXPECT_EQ(baseline::identity_of(verdict.findings.at(0), tree()).str(),
            "pin-shadows-registry (gpu, overlays/eks.yaml hides v2.0.0)");
  EXPECT_EQ(concluded(pins::check_pins(survey())).status, Status::passed) << "beside lint, it is lint's";
  set_policy("{waivers: [{code: pin-shadows-registry, component: certs, reason: a, removeWhen: b}]}");
  EXPECT_EQ(audit().status, Status::failed);
  set_policy("{waivers: [{code: pin-shadows-registry, component: gpu, reason: a, removeWhen: b}]}");
  EXPECT_EQ(audit().status, Status::passed);
  EXPECT_THAT(pins::plan_bump(survey(), "gpu", "v2.1.0").held, ElementsAre("eks", "eks-training"));
}

TEST_F(PinAudit, FailsARange) {
  replace("recipes/registry.yaml", "v2.0.0", "2.x");
  EXPECT_THAT(brief(audit().findings), ElementsAre(StartsWith("pin-floating")));
}

TEST_F(PinAudit, LetsNothingExcuseALookupThatFailed) {
  write("saved/README", "");
  set_policy(
      "{severities: {lookup-failed: note}, waivers: [{code: lookup-failed, file: '*', reason: a, removeWhen: b}]}");
  const verdict::Verdict verdict = audit("saved");
  EXPECT_EQ(verdict.status, Status::could_not_run);
  EXPECT_THAT(brief(verdict.gaps), ElementsAre(StartsWith("lookup-failed")));
}

TEST_F(PinAudit, DoesNotPassWithoutAPin) {
  set_policy("{severities: {nothing-examined: note}}");
  EXPECT_EQ(concluded(pins::audit_result(survey(), {}, {}, false)).status, Status::failed);
}

TEST_F(PinAudit, GoesOnPastABrokenRecipe) {
  pin_gpu("v1.0.0");
  overlay("mine", "criteria: {service: aks}\ncomponentRefs: [{name: gpu, dependencyRefs: [nothing]}]");
  overlay("other", "criteria: {service: gke}\ncomponentRefs: [{name: gpu, valuesFile: components/gpu/absent.yaml}]");
  const verdict::Verdict verdict = audit();
  EXPECT_THAT(brief(verdict.gaps),
              AllOf(Contains(StartsWith("unknown-dependency")), Contains(StartsWith("missing-file"))));
  EXPECT_THAT(brief(verdict.findings), Contains(StartsWith("pin-shadows-registry")));
  EXPECT_THROW(pins::Survey{install::Workspace(tree())}, Error) << "an edit needs the whole tree";
}

TEST_F(PinAudit, HoldsTheCatalogPageToTheTree) {
  const std::string wanted = "gpu v2\n";
  const auto compared = [&] { return concluded(pins::compare_page(survey(), {path("page.md")}, wanted, "write")); };
  EXPECT_EQ(compared().status, Status::failed);
  pins::write_page(survey(), {path("page.md")}, wanted);
  EXPECT_EQ(compared().status, Status::passed);
  replace("page.md", "v2", "v1");
  EXPECT_EQ(compared().findings.at(0).where.line, 4);
}

}  // namespace
}  // namespace aicr::test
