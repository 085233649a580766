// Scripts and READMEs, from the templates in data/. Text from a recipe is quoted here, before a template sees it.
#include "harness/base/builtin.h"
#include "harness/bundle/layout.h"
#include "harness/bundle/special_cases.h"

namespace aicr::bundle {
namespace {

constexpr std::int64_t usual_seconds = 600;

std::string fill(const std::string& name, Entries data) {
  static Memo<std::string, gotemplate::Template> templates;
  const auto parse = [&] { return gotemplate::Template(builtin_source("harness/bundle/data/" + name + ".tmpl")); };
  return templates.get(name, parse).render(Value::map(std::move(data))).text;
}

}  // namespace

File install_script(const std::string& folder, const Release& release) {
  const auto text = [&release] {
    return fill("install.sh", {{"name", shell_quote(release.name)},
                               {"namespace", shell_quote(release.component->target_namespace())},
                               {"createsNamespace", Value::boolean(release.creates_namespace())},
                               {"upstream", Value::boolean(release.is_upstream())}});
  };
  return {.path = folder + "/install.sh", .text = text, .executable = true};
}

File deploy_script(const Plan& plan) {
  const auto text = [&plan] {
    Values releases;
    for (std::size_t i = 0; i < plan.releases.size(); ++i) {
      const std::optional<std::int64_t> slow = slow_release_seconds(plan.releases[i]->component->name);
      releases.push_back(Value::map({{"folder", shell_quote(numbered_folder(plan, i))},
                                     {"seconds", Value::integer(slow.value_or(usual_seconds))},
                                     {"waits", Value::boolean(!slow)}}));
    }
    return fill("deploy.sh", {{"releases", Value::list(std::move(releases))}});
  };
  return {.path = "deploy.sh", .text = text, .executable = true};
}

File readme(const Plan& plan, Deployer deployer, const Value& repo) {
  const auto text = [&plan, deployer, repo] {
    Values releases;
    for (std::size_t i = 0; i < plan.releases.size(); ++i) {
      const Release& release = *plan.releases[i];
      const Value& ref = release.component->ref;
      releases.push_back(Value::map(
          {{"folder", markdown_text(deployer == Deployer::flux ? release.name : numbered_folder(plan, i))},
           {"namespace", markdown_text(ref["namespace"].text())},
           {"chart", release.is_upstream() ? markdown_text(resolve::chart_of(ref).text()) : "in this folder"},
           {"version", release.is_upstream() ? markdown_text(ref["version"].text()) : ""}}));
    }
    return fill("README.md", {{"deployer", name_of(deployer)},
                              {"repo", markdown_text(repo.text())},
                              {"releases", Value::list(std::move(releases))}});
  };
  return {"README.md", text};
}

}  // namespace aicr::bundle
