#include "simulators/kwok/stack.h"

#include <algorithm>

#include "harness/recipe/bundle/bundle.h"
#include "harness/recipe/resolve/engine_routes.h"
#include "harness/support/base/wording.h"
#include "harness/verdict/codes/codes.h"
#include "harness/verdict/evidence/evidence.h"
#include "simulators/kwok/chain.h"
#include "simulators/kwok/control_plane.h"
#include "simulators/kwok/demands.h"
#include "simulators/kwok/suppliers.h"

namespace aicr::kwok {
namespace {

constexpr std::int64_t most_nodes = 5000;  // What Kubernetes itself supports.

std::size_t node_count(const Value& written, std::size_t fallback) {
  if (!written.exists()) return fallback;
  if (written.as_integer() < 1 || written.as_integer() > most_nodes)
    fail("bad-scenario", written.where(), "give a number of nodes from 1 to 5000");
  return static_cast<std::size_t>(written.as_integer());
}

void add_scenario_objects(Stack& made) {
  const Value& spec = made.scenario->spec;
  Strings names;
  for (const Value& written : spec["workloads"].items()) {
    if (!written["kind"].is_string() || !written["apiVersion"].is_string() ||
        !written["metadata"]["name"].is_string()) {
      fail("bad-scenario", written.where(), "this object lacks its apiVersion, kind or metadata.name; add them");
    }
    const std::string& kind = written["kind"].text();
    const bool is_built_in = kube::Object(written).is_built_in();
    if (kube::Object(written).is_workload()) {
      made.extra.push_back(cluster::Workload::from(written, "default", std::string(scenario_component)));
      names.push_back(written["metadata"]["name"].text());
    } else if (is_built_in && cluster::is_support_kind(kind)) {
      made.set.support.push_back(cluster::support_object(written, "default"));
    } else {
      made.extra_objects.push_back(written);
    }
  }
  Values mentioned = spec["expect"]["unschedulable"].items();
  for (const Value& fault : spec["faults"].items()) mentioned.push_back(fault["loseNodeOf"]);
  for (const Value& name : mentioned) {
    if (!has(names, name.text()))
      fail("bad-scenario", name.where(),
           fmt::format("the scenario has no workload '{}'; {}", name.text(),
                       suggest(name.text(), names, "add it under workloads")));
  }
}

void add_workload(Stack& made, cluster::Workload workload) {
  if (!has_default_scheduler(workload)) {
    made.not_simulated.push_back({.code = "not-simulated",
                                  .component = workload.component,
                                  .object = workload.id(),
                                  .what = "is placed by " + workload.pod_spec()["schedulerName"].text()});
    return;
  }
  std::erase_if(made.set.workloads, [&](const cluster::Workload& earlier) { return earlier.has_id_of(workload); });
  made.set.workloads.push_back(std::move(workload));
}

void add_to_set(Stack& made, const operators::ReleaseObject& each) {
  const kube::Object object(each.object);
  if (cluster::is_support_kind(object.kind()) && object.is_built_in())
    made.set.support.push_back(cluster::support_object(each.object, "default"));
  if (object.is_workload()) add_workload(made, cluster::Workload::from(each.object, "default", each.component));
}

Finding render_failure(const install::InstalledComponent& installed) {
  const Value& ref = installed.component->ref;
  const bool refuses_version = contains(installed.rendering->complaint, "requires kubeVersion");
  return installed.report({.code = "render-failed",
                           .where = ref["valuesFile"].or_else(ref["name"]).where(),
                           .message = fmt::format("{} does not render with these values: {}", installed.label(),
                                                  installed.rendering->brief_complaint()),
                           .advice = refuses_version ? "raise the recipe's Kubernetes floor" : "mend the values"});
}

bool has_gpu_paths_only(const bundle::Component& component) {
  const Value& paths = component.registry_entry["nodeScheduling"];
  return paths["accelerated"]["nodeSelectorPaths"].size() > 0 && paths["system"]["nodeSelectorPaths"].size() == 0;
}

void add_to_key(evidence::Key& key, const install::InstalledComponent& installed, const install::Workspace& workspace,
                bool models_read_secrets) {
  const bundle::Component& component = *installed.component;
  key.add("component", Value::strings({component.name, component.target_namespace()}));
  key.add("health check", component.ref["healthCheckAsserts"]).add("expected", component.ref["expectedResources"]);
  for (const install::InstalledRelease& release : installed.releases) {
    key.add("release", release.release->name);
    if (release.rendering != nullptr) continue;
    for (const kube::Object& object : release.objects) key.add("manifest", object.document());
  }
  if (!installed.chart) return;
  key.add("pin", installed.chart->str());
  // The digest of a render leaves out what Secrets hold, and with no render any value may be the one that counts.
  if (!installed.rendered() || models_read_secrets) key.add("values", component.values.all);
  if (installed.rendering == nullptr) return;
  const install::ReleaseRenderer& renderer = workspace.renderer();
  const bool is_stand_in = renderer.library().kind() == helm::Library::Kind::stand_ins;
  key.add(is_stand_in ? "stand-in" : "chart", renderer.helm().chart_digest(installed.rendering->request.chart));
  key.add("objects", installed.rendering->digest);
}

// An accelerator whose overlays install nothing asks for no nodes of its own, so that such recipes share their work.
tree::Criteria hardware_query(const Stack& made, const tree::Catalog& catalog) {
  const auto installs_for_it = [&](const Value& name) {
    const tree::Layer* overlay = catalog.overlay(name.text());
    return overlay != nullptr && overlay->criteria.sets(tree::accelerator) &&
           overlay->spec()["componentRefs"].size() + overlay->spec()["mixins"].size() > 0;
  };
  tree::Criteria query = made.criteria;
  if (std::ranges::none_of(made.plan->recipe.metadata["appliedOverlays"].items(), installs_for_it))
    query.values[tree::accelerator] = tree::any;
  return query;
}

void substitute_chart(resolve::Recipe& recipe, const std::string& component, const helm::Chart& chart) {
  Values refs = recipe.components();
  for (Value& ref : refs) {
    if (ref["name"].text() != component) continue;
    ref = ref.with("source", chart.source).with("version", Value(chart.version, ref["version"].where()));
    if (resolve::chart_of(ref).text() != chart.name) ref = ref.with("chart", chart.name);
  }
  recipe.body = recipe.body.with("componentRefs", Value::list(std::move(refs)));
}

void note_limits_of_models(Stack& made) {
  append(made.not_simulated, made.content.unmodelled);
  Strings images;
  for (const cluster::Workload& workload : made.set.workloads) {
    for (const Value& container : workload.pod_spec()["containers"].items())
      images.push_back(container["image"].text());
  }
  for (const bundle::Component* component : made.plan->components) {
    const helm::Chart chart = helm::Chart::of(component->ref);
    const std::optional<operators::UncheckedPin> pin =
        operators::unchecked_pin(*made.models, chart.name, chart.version, images);
    if (!pin) continue;
    made.remarks.push_back(codes::rated(
        {.code = "model-unchecked",
         .where = chart.where,
         .message = fmt::format("{}: the operator model {} was checked against {}, and the pin is {}", component->name,
                                pin->model, some_of(pin->checked, 4), chart.version),
         .component = component->name,
         .subject = chart.version,
         .advice = "let the real operator check it, with `aicr-harness kwok test --lane live --record RECIPE`"}));
  }
}

}  // namespace

std::string Stack::install_digest(const bundle::Deployer& deployer) const {
  evidence::Key key;
  key.add("simulation", digest);
  if (!plan || options == nullptr) return key.str();
  for (const bundle::Component* component : plan->components) key.add(component->name, component->values.all);
  try {
    for (const bundle::File& file : bundle::lay_out(*plan, *options, deployer)) {
      if (!file.path.ends_with(".md")) key.add(file.path, file.text());
    }
  } catch (const Error& refusal) {
    key.add("refusal", refusal.finding().code.str());
  }
  return key.str();
}

StackMaker::StackMaker(const install::Workspace& workspace, const Profiles& profiles)
    : workspace_(workspace),
      catalog_(workspace.catalog()),
      profiles_(profiles),
      queries_(workspace.has_tree() ? recipe_queries(workspace) : decltype(queries_)()) {}

const RecipeQuery& StackMaker::query_named(const std::string& recipe, const scenario::Scenario& scenario) const {
  if (!queries_.contains(recipe)) {
    fail("unknown-recipe", scenario.spec["recipe"].text() == recipe ? scenario.spec["recipe"].where() : Location(),
         fmt::format("there is no recipe '{}'; {}", recipe,
                     suggest(recipe, simulated_recipes(workspace_), "`aicr-harness kwok list` names them")));
  }
  return queries_.at(recipe);
}

RecipeQuery StackMaker::query_numbered(std::size_t query) const {
  const resolve::Matrix& matrix = workspace_.matrix();
  const resolve::Route& route = matrix.routes[matrix.route_of_query[query]];
  return {route.reach().front(), &route.last_layer(catalog_), matrix.axes.query(query)};
}

Stack StackMaker::make(const std::string& name, const RecipeQuery& recipe, const scenario::Scenario& scenario,
                       const std::string& kubernetes) const {
  Stack made;
  made.name = name;
  made.reach = recipe.reach;
  made.is_general = recipe.is_general();
  made.kubernetes = kubernetes;
  made.scenario = &scenario;
  made.criteria = recipe.query;
  const tree::Layer* overlay = recipe.overlay;
  made.overlay = overlay->where();
  const scenario::Bundler& bundler = workspace_.bundler(scenario, install::Kustomize::built);
  try {
    for (const verdict::LeftOut& each : workspace_.left_out()) {
      if (has(each.recipes, made.reach))
        cannot_run("not-examined", "this recipe is not qualified, since " + each.reason);
    }
    const resolve::Recipe resolved = resolve::resolve_for_whole_tree(catalog_, made.criteria);
    if (!made.is_general && !has(resolved.metadata["appliedOverlays"].item_texts(), overlay->name)) {
      fail("overlay-not-applied", overlay->spec().where_key("criteria"),
           fmt::format("the query {} does not apply the overlay {}, so nothing of it would be tested; write its "
                       "criteria in lower case, without aliases",
                       join(made.criteria.to_flags(), " "), name));
    }
    scenario::Request request = bundler.request_for(resolved);
    if (recipe.substitute) substitute_chart(request.recipe, recipe.substitute->first, recipe.substitute->second);
    made.options = &request.planner->options();
    made.plan = request.planner->plan(request.recipe);
    for (const Value& ref : request.recipe.components()) {
      if (made.plan->component(ref["name"].text()) == nullptr) made.left_out.push_back(ref);
    }
  } catch (const Error& error) {
    if (error.finding().code == "engine-failed") throw;
    made.gaps = error.gaps();
    if (!made.gaps.front().where.known()) made.gaps.front().where = overlay->where();
  }
  complete(made);
  return made;
}

Stack StackMaker::make(const std::string& name, const bundle::Plan& plan, const scenario::Scenario& scenario,
                       const std::string& kubernetes) const {
  Stack made;
  made.name = name;
  made.reach = name;
  made.kubernetes = kubernetes;
  made.scenario = &scenario;
  made.criteria = tree::Criteria::from_value(plan.recipe.criteria);
  made.plan = plan;
  complete(made);
  return made;
}

void StackMaker::complete(Stack& made) const {
  const Value& counts = made.scenario->spec["nodes"];
  const NodeCounts wanted{node_count(counts["system"], NodeCounts().system),
                          node_count(counts["gpu"], NodeCounts().gpu)};
  add_scenario_objects(made);
  const std::string& service = made.criteria[tree::service];
  const std::string& accelerator = made.criteria[tree::accelerator];
  if (const std::string missing = profiles_.gap(service, accelerator); !missing.empty() && !made.is_general) {
    made.lacks_profile = true;
    made.gaps.push_back({.code = "no-node-profile",
                         .message = missing,
                         .subject = service + " " + accelerator,
                         .advice = "add one under kwok/profiles/, or give --profiles"});
  }

  made.models = &workspace_.models();
  made.checks = &checks_;
  evidence::Key key;
  key.add("scenario", made.scenario->spec).add("name", made.scenario->name).add("models", made.models->digest());
  key.add("kubernetes", made.kubernetes);
  if (made.can_run()) {
    made.bare = made.is_general ? profiles_.nearest_cluster(hardware_query(made, catalog_), wanted)
                                : profiles_.cluster_for(service, accelerator, wanted, made.criteria[tree::os]);
    // Other scenarios size their workloads for the usual nodes.
    if (made.is_general || !made.criteria.sets(tree::accelerator) || made.scenario->name != "default")
      made.bare.other_shapes.clear();
    meet_demands(made.bare, made.plan->recipe);
    install_components(made, key);
    add_provider_software(made);
    if (made.bare.default_software.size() > 0) add_default_software(made, supplies_of(made), catalog_);
    note_limits_of_models(made);
    key.add("service", service)
        .add("nodes", made.bare.to_value())
        .add("doubled", Value::strings(made.doubled_software));
  }
  if (made.options != nullptr) key.add("flags", made.options->flags);
  for (const Finding& gap : made.gaps) key.add("gap", gap.code.str());
  for (const Value& ref : made.left_out) key.add("left out", ref["name"]);
  made.work_key = key.add("accelerated", Value::strings(made.accelerated_components)).str();
  made.digest = evidence::Key().add("work", made.work_key).add("criteria", made.criteria.to_value()).str();
}

void StackMaker::add_provider_software(Stack& made) const {
  // Such a recipe says itself who owns the GPU stack, and so what its user asks of the provider.
  if (made.plan->recipe.metadata["selectedProfile"].exists()) made.bare.supply_gpu_nodes(made.bare.offered_software);

  Strings known;
  for (const auto& [name, entry] : catalog_.registry) append(known, {name, entry["helm"]["defaultChart"].text()});
  for (const operators::ReleaseObject& each : made.content.objects) {
    add_once(known, each.component);
    if (each.object["kind"].text() == "ClusterPolicy") known.push_back(each.object["apiVersion"].text());
  }
  const bool wants_gpus = std::any_of(made.set.workloads.begin(), made.set.workloads.end(),
                                      [](const cluster::Workload& workload) { return workload.gpus() > 0; });
  const bool is_left_to_provider = !wants_gpus && std::none_of(known.begin(), known.end(), is_gpu_stack_component);
  if (is_left_to_provider) made.bare.supply_gpu_nodes(all_software());
  if (!is_left_to_provider && made.bare.states_software) return;
  made.remarks.push_back(codes::rated(
      {.code = "gpu-stack-assumed",
       .message =
           is_left_to_provider
               ? "the registry has no GPU operator, device plugin or DRA driver, so the provider is taken to offer the "
                 "GPUs"
               : fmt::format("the GPU node profile of {} does not say what the provider supplies, so it is taken to "
                             "offer the GPUs",
                             made.criteria[tree::service]),
       .subject = is_left_to_provider ? "registry" : made.criteria[tree::service],
       .advice = is_left_to_provider ? "" : "list that under `provides`"}));
}

void StackMaker::install_components(Stack& made, evidence::Key& key) const {
  const bool models_read_secrets = made.models->may_read("Secret");
  Strings broken;
  for (const bundle::Component* component : made.plan->components) {
    if (has_gpu_paths_only(*component)) made.accelerated_components.push_back(component->name);
    try {
      const install::InstalledComponent& installed =
          *made.components.emplace_back(&workspace_.installed(*component, made.kubernetes));
      append(made.gaps, installed.chart_gaps);
      if (installed.rendering != nullptr && !installed.rendered()) made.gaps.push_back(render_failure(installed));
      const std::string& digest = digests_.get(&installed, [&] {
        evidence::Key own;
        add_to_key(own, installed, workspace_, models_read_secrets);
        return own.str();
      });
      key.add("component", made.component_digests[component->name] = digest);
    } catch (const Error& error) {
      append(made.gaps, error.gaps());
      broken.push_back(component->name);
      key.add("component", made.component_digests[component->name] =
                               evidence::Key().add(component->name, component->values.all).str());
    }
  }
  const std::string& service = made.criteria[tree::service];
  made.content = contents_.get(install::content_key(made.components, service),
                               [&] { return install::content_of(made.components, service, *made.models); });
  for (const std::string& name : broken) made.content.incomplete[name] = "it was not rendered";
  for (const operators::ReleaseObject& each : made.content.objects) add_to_set(made, each);
}

const std::vector<operators::Supply>& StackMaker::supplies_of(const Stack& made) const {
  return supplies_.get(install::content_key(made.components, made.criteria[tree::service]),
                       [&] { return operators::assume_all_run(*made.models, made.content.objects).supplies; });
}

}  // namespace aicr::kwok
