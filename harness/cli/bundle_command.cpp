#include "harness/cli/output.h"
#include "harness/cli/steps.h"
#include "harness/recipe/bundle/bundle.h"
#include "harness/recipe/resolve/resolve.h"
#include "harness/support/base/wording.h"
#include "harness/support/process/process.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/schema.h"

namespace aicr::cli {
namespace {

// aicr takes nothing but the criteria from the file, so the rest counts only if the tree has the same overlay.
void warn_unless_in_tree(const tree::Catalog& catalog, const Value& document) {
  for (const tree::TreeFile& file : catalog.tree->files()) {
    if (file.name.starts_with("overlays/") && catalog.tree->read(file)->text == document.where().source->text) return;
  }
  Strings ignored = document["spec"].keys();
  std::erase(ignored, "criteria");
  if (ignored.empty()) return;
  log_info(
      fmt::format("warning: {} is not in the tree, so only its criteria are used, and not its {}; "
                  "put it in the tree's overlays/, or in those of a --data layer",
                  document.where().file(), join(ignored, ", ")));
}

// An overlay file stands for the query that its criteria make.
resolve::Recipe recipe_from_overlay(const tree::Catalog& catalog, const Value& document) {
  const Value criteria = yaml::conform_strictly(document["spec"]["criteria"].or_else(Value::null(document.where())),
                                                tree::schema(), "criteria");
  tree::Criteria query = tree::Criteria::from_value(criteria);
  for (std::size_t d = 0; d < tree::dimension_count; ++d)
    query.values[d] = tree::known_value(d, criteria[tree::dimension_names[d]], catalog.known_values(), catalog.rules);
  if (query.specificity() == 0)
    fail("empty-query", document.where_key("spec"),
         "this overlay has no criteria to resolve; name a leaf overlay or a recipe");
  warn_unless_in_tree(catalog, document);
  resolve::Recipe recipe = resolve::resolve_query(catalog, query);
  recipe.criteria = criteria;
  return recipe;
}

Value bundle_flags_from(const Invocation& invocation) {
  Value flags;
  for (const bundle::FlagSpec& spec : bundle::flag_specs()) {
    const bool is_switched_on = spec.argument.empty() && invocation.has(spec.name);
    flags = flags.with(spec.name, is_switched_on ? Value("true") : invocation.values(spec.name));
  }
  for (const Value& given : invocation.values("bundle-flag").items()) {
    const std::size_t equals = given.text().find('=');
    const std::string name = given.text().substr(0, equals);
    if (equals == std::string::npos || !is_plain_file_name(name))
      fail("usage", given.where(), fmt::format("'{}' is not NAME=VALUE; write the name without dashes", given.text()));
    Values arguments = flags[name].items();
    arguments.emplace_back(given.text().substr(equals + 1), given.where());
    flags = flags.with(name, Value::list(std::move(arguments)));
  }
  return flags;
}

Exit run_bundle(const Invocation& invocation) {
  if (!invocation.has("recipe"))
    fail("usage", {}, "bundle needs --recipe FILE; make one with `aicr-harness recipe ... -o recipe.yaml`");
  if (contains(invocation.text("output"), "://"))
    fail("not-implemented", invocation.value("output").where(), "OCI output is not implemented here; name a folder");
  const bundle::Deployer deployer = bundle::parse_deployer(invocation.value("deployer").or_else("helm"));
  const tree::Catalog catalog = tree::load_catalog(invocation.tree());
  const bundle::Planner planner(catalog, bundle::parse_options(bundle_flags_from(invocation)), build_kustomize);

  const Value document = resolve::read_input_file(invocation.text("recipe"), &catalog);
  const bool is_overlay = document["kind"].text() == "RecipeMetadata";
  const bundle::Plan plan = planner.plan(is_overlay ? recipe_from_overlay(catalog, document)
                                                    : resolve::recipe_from_document(catalog, document));
  const fs::path folder = invocation.text("output", ".");
  const std::size_t files = bundle::write_bundle(catalog, plan, planner.options(), deployer, folder);
  log_warnings(plan.warnings);
  if (invocation.format() == "json") {
    print_data(yaml::to_pretty_json(Value::map({{"folder", folder.native()},
                                                {"deployer", bundle::name_of(deployer)},
                                                {"releases", Value::count(plan.releases.size())},
                                                {"files", Value::count(files)}})));
  } else {
    print_text(fmt::format("Wrote {} for {} ({}). {} says how to install them.\n",
                           count_of(plan.releases.size(), "release"), bundle::name_of(deployer),
                           count_of(files, "file"), (folder / "README.md").string()));
  }
  return Exit::passed;
}

}  // namespace

std::string build_kustomize(const std::string& target) {
  if (target.starts_with('-'))
    fail("bad-name", {}, fmt::format("the Kustomize path '{}' begins with '-'; put ./ before it", target));
  if (process::find_program("kustomize")) return process::output_of({"kustomize", {"build", target}});
  if (process::find_program("kubectl")) return process::output_of({"kubectl", {"kustomize", target}});
  cannot_run("tool-missing",
             fmt::format("building the Kustomize component at {} needs kustomize or kubectl; put one on PATH", target));
}

Commands bundle_commands() {
  Flags flags{
      {"recipe", "FILE", "A recipe, or an overlay whose criteria are resolved", "-r"},
      {"output", "DIR", "Where to write the bundle (default: the working directory)", "-o"},
      {"deployer", "NAME", "helm (default), helmfile, argocd, flux, or another that the aicr in AICR_BIN has", "-d"}};
  for (const bundle::FlagSpec& spec : bundle::flag_specs())
    flags.push_back({std::string(spec.name), std::string(spec.argument), std::string(spec.help), "", spec.repeats});
  flags.push_back({.name = "bundle-flag",
                   .argument = "NAME=VALUE",
                   .help = "Any other flag of `aicr bundle`, for the aicr that AICR_BIN names",
                   .repeats = true});
  append(flags,
         not_implemented({"config", "kubeconfig", "vendor-charts", "readiness-hooks", "flux-oci-source-name", "attest",
                          "certificate-identity-regexp", "identity-token", "signing-key", "oidc-device-flow",
                          "fulcio-url", "rekor-url", "signing-config", "insecure-tls", "plain-http", "image-refs"}));
  return {{"bundle", "Render a recipe for a deployer, as `aicr bundle` does", run_bundle, flags}};
}

}  // namespace aicr::cli
