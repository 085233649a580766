// Scripts and READMEs, from the templates in data/. Text from a recipe is quoted here, before a template sees it.
#include "harness/recipe/bundle/layout.h"
#include "harness/recipe/bundle/special_cases.h"
#include "harness/recipe/records/upgrades.h"
#include "harness/support/base/builtin.h"

namespace aicr::bundle {
namespace {

constexpr std::int64_t usual_seconds = 600;

std::string fill(const std::string& name, Entries data) {
  static Memo<std::string, gotemplate::Template> templates;
  const auto parse = [&] {
    return gotemplate::Template(builtin_source("harness/recipe/bundle/data/" + name + ".tmpl"));
  };
  return templates.get(name, parse).render(Value::map(std::move(data))).text;
}

// "ClusterPolicy.v1.nvidia.com/name", as kubectl takes it.
std::string kubectl_name(const Value& object) {
  const Strings group_and_version = split(object["apiVersion"].text(), '/');
  const std::string suffix =
      group_and_version.size() == 2 ? "." + group_and_version[1] + "." + group_and_version[0] : "";
  return object["kind"].text() + suffix + "/" + object["metadata"]["name"].text();
}

Entries direct_script_data(const Release& release) {
  const std::string& own_namespace = release.component->target_namespace();
  const Manifest& manifest = release.manifests.front();
  Values subscriptions;
  Values others;
  Values shared;  // What other operators of the namespace may still need.
  bool one_namespace = true;
  bool declares_namespace = false;
  for (const Value& object : manifest.rendered().documents) {
    const std::string& kind = object["kind"].text();
    const std::string& name = object["metadata"]["name"].text();
    const std::string place = object["metadata"]["namespace"].or_absent().or_else(own_namespace).text();
    one_namespace = one_namespace && place == own_namespace;
    declares_namespace = declares_namespace || (kind == "Namespace" && name == own_namespace);
    if (!release.is_olm()) continue;
    Values& list = is_subscription(object)                     ? subscriptions
                   : has({"Namespace", "OperatorGroup"}, kind) ? shared
                                                               : others;
    list.insert(&list == &subscriptions ? list.end() : list.begin(),
                Value::map({{"namespace", shell_quote(kind == "Namespace" ? name : place)},
                            {"name", shell_quote(name)},
                            {"object", shell_quote(kubectl_name(object))}}));
  }
  return {{"namespace", shell_quote(own_namespace)},
          {"manifest", shell_quote(fmt::format("./{}", after_last(manifest.file, '/')))},
          {"oneNamespace", Value::boolean(one_namespace)},
          {"createsNamespace", Value::boolean(!declares_namespace)},
          {"subscriptions", Value::list(std::move(subscriptions))},
          {"others", Value::list(std::move(others))},
          {"shared", Value::list(std::move(shared))}};
}

}  // namespace

Files direct_folder(const std::string& folder, const Release& release) {
  const Manifest& manifest = release.manifests.front();
  Files files{
      {fmt::format("{}/{}", folder, after_last(manifest.file, '/')), [&manifest] { return manifest.source->text; }}};
  for (const std::string script : {"install.sh", "uninstall.sh"}) {
    files.push_back({.path = folder + "/" + script,
                     .text = [&release, script] { return fill("direct-" + script, direct_script_data(release)); },
                     .access = Access::executable});
  }
  return files;
}

File install_script(const std::string& folder, const Release& release) {
  const auto text = [&release] {
    return fill("install.sh", {{"name", shell_quote(release.name)},
                               {"namespace", shell_quote(release.component->target_namespace())},
                               {"appliesCrds", Value::boolean(release.replaces_crds())},
                               {"createsNamespace", Value::boolean(release.creates_namespace())},
                               {"upstream", Value::boolean(release.is_upstream())}});
  };
  return {.path = folder + "/install.sh", .text = text, .access = Access::executable};
}

File crds_script(const std::string& folder, const Release& release) {
  const auto text = [&release] {
    Strings skipped = release.component->registry_entry["ownsCRDsExcludeSubcharts"].item_texts();
    for (std::string& name : skipped) name = shell_quote(name);
    return fill("apply-crds.sh", {{"skipped", Value::strings(skipped)}});
  };
  return {.path = folder + "/apply-crds.sh", .text = text, .release = &release, .access = Access::executable};
}

File upgrade_guide(const Plan& plan, const Deployer& deployer) {
  const auto text = [&plan, deployer] {
    Values notes;
    for (const Component* component : plan.components) {
      const Value version = component->ref["version"].or_else(component->ref["tag"]);
      for (const Value& transition : component->upgrade_notes) {
        Strings steps = records::steps_for(transition, name_of(deployer));
        for (std::string& step : steps) step = markdown_text(step);
        Entries note{{"component", markdown_text(component->name)},
                     {"version", markdown_text(version.text())},
                     {"steps", Value::strings(steps)}};
        for (const char* key : {"from", "verdict", "summary", "precondition"})
          note.push_back({key, markdown_text(trim(transition[key].text()))});
        notes.push_back(Value::map(std::move(note)));
      }
    }
    return fill("UPGRADING.md", {{"deployer", name_of(deployer)}, {"notes", Value::list(std::move(notes))}});
  };
  return {"UPGRADING.md", text};
}

File deploy_script(const Plan& plan) {
  const auto text = [&plan] {
    Values releases;
    bool any_direct = false;
    for (std::size_t i = 0; i < plan.releases.size(); ++i) {
      const std::optional<std::int64_t> slow = slow_release_seconds(plan.releases[i]->component->name);
      releases.push_back(Value::map({{"folder", shell_quote(numbered_folder(plan, i))},
                                     {"seconds", Value::integer(slow.value_or(usual_seconds))},
                                     {"direct", Value::boolean(plan.releases[i]->is_direct())},
                                     {"waits", Value::boolean(!slow)}}));
      any_direct = any_direct || plan.releases[i]->is_direct();
    }
    return fill("deploy.sh",
                {{"anyDirect", Value::boolean(any_direct)}, {"releases", Value::list(std::move(releases))}});
  };
  return {.path = "deploy.sh", .text = text, .access = Access::executable};
}

File readme(const Plan& plan, const Deployer& deployer, const Value& repo) {
  const auto text = [&plan, deployer, repo] {
    Values releases;
    for (std::size_t i = 0; i < plan.releases.size(); ++i) {
      const Release& release = *plan.releases[i];
      const Value& ref = release.component->ref;
      releases.push_back(
          Value::map({{"folder", markdown_text(deployer == Deployer::flux ? release.name : numbered_folder(plan, i))},
                      {"namespace", markdown_text(ref["namespace"].text())},
                      {"chart", release.is_upstream() ? markdown_text(resolve::chart_of(ref).text())
                                : release.is_direct() ? "none: applied with kubectl"
                                                      : "in this folder"},
                      {"version", release.is_upstream() ? markdown_text(ref["version"].text()) : ""}}));
    }
    return fill("README.md", {{"deployer", name_of(deployer)},
                              {"repo", markdown_text(repo.text())},
                              {"releases", Value::list(std::move(releases))}});
  };
  return {"README.md", text};
}

}  // namespace aicr::bundle
