#include "harness/recipe/bundle/layout.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/recipe/bundle/requirements.h"
#include "harness/support/yaml/writer.h"

namespace aicr::bundle {
namespace {

File values_file(std::string path, const Value& values, const char* purpose) {
  return {std::move(path), [&values, purpose] {
            return fmt::format("# {}\n---\n{}", purpose, values.size() > 0 ? yaml::to_yaml(values) : "");
          }};
}

File upstream_env(const std::string& folder, const Release& release) {
  const Value& variables = shared_wiring(*release.component, "upstream.env", [&] {
    const Value& ref = release.component->ref;
    const bool oci = is_oci(ref["source"]);
    return Value::map({{"CHART", oci ? oci_reference(ref) : resolve::chart_of(ref)},
                       {"REPO", oci ? Value("") : ref["source"]},
                       {"VERSION", ref["version"]}});
  });
  const auto text = [&variables] {
    std::string lines;
    for (const Entry& variable : variables.entries())
      lines += fmt::format("{}={}\n", variable.key, shell_quote(variable.value.text()));
    return lines;
  };
  return {folder + "/upstream.env", text, variables, &release};
}

void add_templates(Files& files, const std::string& folder, const Release& release) {
  Strings names;
  for (const Manifest& manifest : release.manifests) {
    const std::string_view name = after_last(manifest.file, '/');
    if (has(names, name)) {
      fail("bad-name", {manifest.source},
           fmt::format("{} has two manifests called {}; rename one", release.name, name));
    }
    names.emplace_back(name);
    const RenderedManifest& rendered = manifest.rendered();
    if (!rendered.documents.empty())
      files.push_back({fmt::format("{}/templates/{}", folder, name), [&rendered] { return rendered.without_hooks(); }});
  }
}

void require_flags_fit(const Options& options, const Deployer& deployer) {
  const auto refuse = [&](const Value& argument, std::string_view flag) {
    fail(unsupported_by_deployer, argument.where(),
         fmt::format("{} does not apply to the deployer {}; drop it", flag, name_of(deployer)));
  };
  if (deployer != Deployer::flux && options.flux_namespace.exists()) refuse(options.flux_namespace, "--flux-namespace");
  if (deployer == Deployer::argocd) {
    if (options.flags["dynamic"].size() > 0) refuse(options.flags["dynamic"].items().front(), "--dynamic");
    return;
  }
  if (options.argo.exists()) refuse(options.argo, "--set deployer:...");
  if (options.sync_retry.exists()) refuse(options.sync_retry, "--argocd-sync-retry-limit");
  if (options.app_name.exists()) refuse(options.app_name, "--app-name");
}

void require_no_direct(const Plan& plan, const Deployer& deployer) {
  for (const Release* release : plan.releases) {
    if (deployer == Deployer::helm || !release->is_direct()) continue;
    fail(unsupported_by_deployer, release->component->ref["sourceFile"].where(),
         fmt::format("{} cannot take the Direct component {}, which kubectl applies; use --deployer helm, or describe "
                     "it as a chart of manifestFiles",
                     name_of(deployer), release->name));
  }
}

}  // namespace

Files lay_out(const Plan& plan, const Options& options, const Deployer& deployer) {
  require_secrets_fit(plan, deployer);
  if (deployer.is_implemented()) {
    require_flags_fit(options, deployer);
    require_no_direct(plan, deployer);
  }
  if (plan.ready_files) return plan.ready_files(deployer);
  if (deployer == Deployer::helm) return lay_out_helm(plan, options);
  if (deployer == Deployer::helmfile) return lay_out_helmfile(plan, options);
  if (deployer == Deployer::argocd) return lay_out_argocd(plan, options);
  if (deployer != Deployer::flux) {
    fail("bad-flag", {},
         fmt::format("the deployer '{}' is not implemented here; use {}, or set AICR_BIN to an aicr that has it",
                     deployer.name, join(Strings(deployer_names.begin(), deployer_names.end()), ", ")));
  }
  return lay_out_flux(plan, options);
}

Files lay_out_helm(const Plan& plan, const Options&) {
  Files files = numbered_folders(plan, true);
  files.push_back(readme(plan, Deployer::helm));
  files.push_back(deploy_script(plan));
  return files;
}

std::string numbered_folder(const Plan& plan, std::size_t position) {
  return plan.releases[position]->folder_at(position);
}

File wiring_file(std::string path, const Value& content, const Release* release) {
  return {std::move(path), [content] { return yaml::to_yaml(content); }, content, release};
}

Value local_chart(const Release& release, const Deployer& deployer) {
  static const Value common = Value::map({{"apiVersion", "v2"},
                                          {"description", "Manifests of an AICR recipe"},
                                          {"type", "application"},
                                          {"version", "0.1.0"}});
  Value chart = common.with("name", release.name);
  if (deployer == Deployer::flux) return chart;
  return chart.with("appVersion", "0.1.0").with("description", "Manifests of " + release.component->name);
}

File chart_file(const Plan& plan, const std::string& folder, const Release& release, const Deployer& deployer) {
  const auto make = [&] {
    Value chart = local_chart(release, deployer);
    if (!plan.rules->follows("stamped-charts")) return chart;
    const Value& ref = release.component->ref;
    const Value version = ref["version"].or_else(ref["tag"]).or_else(bundler_version);
    const Value annotations =
        Value::map({{"aicr.run/component-version", version}, {"aicr.run/generated-by", bundler_version}});
    return chart.with("version", bundler_version).with("appVersion", version).with("annotations", annotations);
  };
  const std::string key = deployer.name + " Chart.yaml " + release.name;
  return wiring_file(folder + "/Chart.yaml", shared_wiring(*release.component, key, make), &release);
}

Files numbered_folders(const Plan& plan, bool installable) {
  Files files;
  files.reserve(plan.releases.size() * 5);
  for (std::size_t i = 0; i < plan.releases.size(); ++i) {
    const Release& release = *plan.releases[i];
    const FinalValues& values = release.component->values;
    const std::string folder = numbered_folder(plan, i);
    if (release.is_direct()) {
      append(files, direct_folder(folder, release));
      continue;
    }
    if (!release.is_upstream()) files.push_back(chart_file(plan, folder, release, Deployer::helm));
    files.push_back(values_file(folder + "/values.yaml", values.fixed, "Generated from the recipe."));
    if (installable)
      files.push_back(values_file(folder + "/cluster-values.yaml", values.dynamic,
                                  "Values for one cluster; they win over values.yaml."));
    if (installable && release.is_upstream()) files.push_back(upstream_env(folder, release));
    add_templates(files, folder, release);
    if (installable && release.replaces_crds()) files.push_back(crds_script(folder, release));
    if (installable) files.push_back(install_script(folder, release));
  }
  return files;
}

bool is_oci(const Value& source) { return source.text().starts_with("oci://"); }

Value oci_reference(const Value& ref) {
  return {fmt::format("{}/{}", without_suffix(ref["source"].text(), "/"), resolve::chart_of(ref).text()),
          ref["source"].where()};
}

Value gitops_version(const Value& ref) {
  const Value& version = ref["version"];
  return is_oci(ref["source"]) || !version.text().starts_with('v') ? version
                                                                   : Value(version.text().substr(1), version.where());
}

Value slug_of(const Value& url) {
  const std::string folded = lower(url.text());
  std::string_view rest = folded;
  for (const char* scheme : {"oci://", "https://", "http://"}) rest = without_prefix(rest, scheme);
  std::string slug;
  bool in_gap = false;
  for (const char c : without_suffix(without_suffix(rest, "/"), ".git")) {
    const bool kept = is_alnum(c) || c == '-';
    if (kept || !in_gap) slug += kept ? c : '-';
    in_gap = !kept;
  }
  slug = slug.substr(std::min(slug.size(), slug.find_first_not_of('-')), 63);
  slug.erase(slug.find_last_not_of('-') + 1);
  return {std::move(slug), url.where()};
}

}  // namespace aicr::bundle
