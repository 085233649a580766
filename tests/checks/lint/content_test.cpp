#include "harness/checks/lint/lint.h"
#include "harness/verdict/codes/codes.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

const Values& content_cases() {
  static const Value all = yaml::read_document(read_source(source_root() / "tests/checks/lint/content_cases.yaml"));
  return all.items();
}

class ContentProject : public Project {
 public:
  ContentProject(const Value& example, const std::string& filling) {
    const auto filled = [&](const Value& text) { return replace_all(text.text(), "@@", filling); };
    const Strings own_keys{"rule", "says",     "at",     "severity", "bad",
                           "good", "criteria", "checks", "manifest", "validator"};
    std::string spec = fmt::format("criteria: {{{}}}\n", filled(example["criteria"].or_else("service: bcm")));
    if (example["checks"].exists())
      spec += fmt::format("validation: {{conformance: {{checks: [{}]}}}}\n", example["checks"].text());
    spec += "componentRefs:\n";
    for (const Entry& part : example.entries()) {
      if (has(own_keys, part.key)) continue;
      register_chart(part.key, part.key == "renamed" ? "gpu-operator" : part.key);
      spec += fmt::format("  - name: {}\n    overrides: {}\n", part.key, filled(part.value));
    }
    if (example["manifest"].exists()) {
      write("recipes/components/tuning/manifests/extra.yaml", filled(example["manifest"]) + "\n");
      spec += "  - {name: tuning, manifestFiles: [components/tuning/manifests/extra.yaml]}\n";
    }
    if (example["validator"].exists()) {
      write("recipes/data.go", "package recipes\n");
      write("pkg/recipe/recipe.go", "package recipe\n");
      write("validators/check.go", filled(example["validator"]));
    }
    overlay("mine", spec);
  }

  Findings content_findings() const {
    const Strings wanted{"gpu-stack-contradiction", "check-needs-unmet", "criteria-contradicted", "image-short-name"};
    const verdict::Result result = lint::lint_tree(tree(), {});
    EXPECT_EQ(result.codes_run.size(), codes::reported_by("lint").size());
    Findings found = result.findings;
    std::erase_if(found, [&](const Finding& finding) { return !has(wanted, finding.code); });
    return found;
  }

 private:
  void register_chart(const std::string& name, const std::string& chart) const {
    write("recipes/registry.yaml",
          read("recipes/registry.yaml") +
              fmt::format("  - name: {0}\n    displayName: {0}\n    helm: {{defaultRepository: 'https://example.com', "
                          "defaultChart: {1}, defaultVersion: v1.0.0, defaultNamespace: {0}}}\n",
                          name, chart));
  }
};

TEST(LintContent, FindsEachFaultOnceAndAtItsLine) {
  for (const Value& example : content_cases()) {
    SCOPED_TRACE(example.where().str());
    const Findings found = ContentProject(example, example["bad"].text()).content_findings();
    EXPECT_THAT(brief(found), ElementsAre(HasSubstr(example["says"].text())));
    if (found.size() != 1) continue;
    EXPECT_THAT(found[0].subject, testing::EndsWith(example["rule"].text()));
    EXPECT_THAT(std::string(found[0].where.line_text()), HasSubstr(example["at"].or_else(example["bad"]).text()));
    EXPECT_EQ(name_of(found[0].severity), example["severity"].or_else("error").text());
    EXPECT_THAT(found[0].recipes, Contains("mine"));
  }
}

TEST(LintContent, StaysQuietOnEachNearMiss) {
  for (const Value& example : content_cases()) {
    SCOPED_TRACE(example.where().str());
    EXPECT_THAT(brief(ContentProject(example, example["good"].text()).content_findings()), IsEmpty());
  }
}

TEST(LintContent, HasACaseForEachRule) {
  Strings tried;
  for (const Value& example : content_cases()) tried.push_back(example["rule"].text());
  const Value facts = yaml::read_builtin("harness/checks/lint/data/content.yaml");
  for (const Entry& code : facts["rules"].entries()) {
    for (const Value& rule : code.value.items()) EXPECT_THAT(tried, Contains(rule["name"].text()));
  }
}

TEST(LintContent, WarnsOfAValuesFileThatIsNamedForAnotherService) {
  const ContentProject project(data("{certs-two: '{}'}"), "");
  project.write("recipes/components/gpu/values-aks.yaml", "agent: {}\n");
  const std::string refs = "\ncomponentRefs: [{name: gpu, valuesFile: components/gpu/values-aks.yaml}]";
  project.overlay("mine", "criteria: {service: aks}" + refs);
  EXPECT_THAT(brief(project.content_findings()), IsEmpty());
  project.overlay("mine", "criteria: {service: gke}" + refs);
  EXPECT_THAT(brief(project.content_findings()),
              ElementsAre(HasSubstr("values-aks.yaml is named for the service aks")));
}

TEST(LintContent, ReadsWhatTheBundlerWritesFromTheRegistry) {
  const ContentProject project(
      data("{checks: ai-service-metrics, prometheus-adapter: '{}', kube-prometheus-stack: '{}',"
           " gpu-operator: '{dcgmExporter: {serviceMonitor: {enabled: true}}}'}"),
      "");
  EXPECT_THAT(brief(project.content_findings()), ElementsAre(HasSubstr("only its own release's")));
  project.replace("recipes/registry.yaml", "    displayName: kube-prometheus-stack\n",
                  "    telemetry: {promqlServer: {namespaceSelectorPaths: [spaces], scrapeClassesPath: classes,\n"
                  "      monitorSelectorPaths: [prometheus.prometheusSpec.serviceMonitorSelector]}}\n");
  EXPECT_THAT(brief(project.content_findings()), IsEmpty());
}

}  // namespace
}  // namespace aicr::test
