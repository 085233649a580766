#include "harness/checks/charts/rendered_tree.h"

#include <algorithm>

#include "harness/kube/helm/content.h"
#include "harness/recipe/bundle/engine_files.h"
#include "harness/support/base/builtin.h"
#include "harness/support/base/hash.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"
#include "harness/support/cache/disk_cache.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/reader.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::charts {
namespace {

// Parsing CRDs as YAML would take most of a warm run, so a document of this size is kept on disk as JSON.
constexpr std::size_t worth_keeping = 20'000;

// A field that is itself called `description` has a map for its schema, and stays.
Value without_descriptions(const Value& value) {
  if (value.is_list()) {
    Values items;
    for (const Value& item : value.items()) items.push_back(without_descriptions(item));
    return Value::list(std::move(items), value.where());
  }
  if (!value.is_map()) return value;
  Entries entries;
  for (const Entry& entry : value.entries()) {
    if (entry.key == "description" && entry.value.is_string()) continue;
    entries.push_back(
        {entry.key, entry.key == "default" ? entry.value : without_descriptions(entry.value), entry.where});
  }
  return Value::map(std::move(entries), value.where());
}

Value lean(const Value& object) {
  return Object(object).is_crd() ? object.with("spec", without_descriptions(object["spec"])) : object;
}

struct Parsed {
  Values objects;
  Findings repeated_keys;
};

Parsed parse_document(std::string_view document, const std::string& digest) {
  const DiskCache cache("objects");
  const bool large = document.size() > worth_keeping;
  if (const std::optional<std::string> kept = large ? cache.get(digest) : std::nullopt) {
    const std::size_t end = kept->find('\n');
    const Location in_template = place_named(kept->substr(0, end));
    return {yaml::read_json(std::string_view(*kept).substr(end + 1), in_template).items(), {}};
  }
  Parsed parsed;
  for (const Value& object : helm::objects_in(document, &parsed.repeated_keys)) parsed.objects.push_back(lean(object));
  if (large && parsed.repeated_keys.empty() && !parsed.objects.empty()) {
    const std::string_view template_name = parsed.objects.front().where().file();
    cache.put(digest, fmt::format("{}\n{}", template_name, yaml::to_json(Value::list(parsed.objects))));
  }
  return parsed;
}

void fill(Rendering& rendering, const helm::Renderer& renderer, Memo<std::string, Parsed>& documents) {
  rendering.key = renderer.key_of(rendering.request);
  const helm::Render render = renderer.render(rendering.request);
  rendering.complaint = trim(render.complaint()).empty() ? render.failure() : render.complaint();
  try {
    for (const std::string_view document : render.documents()) {
      const std::string digest = sha256_hex(document);
      const Parsed& parsed = documents.get(digest, [&] { return parse_document(document, digest); });
      for (const Value& object : parsed.objects) rendering.objects.emplace_back(object);
      append(rendering.repeated_keys, parsed.repeated_keys);
    }
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::bad_input) throw;
    rendering.complaint = fmt::format("the output of {} is not YAML: {}", error.finding().where.file(), error.what());
    rendering.objects.clear();
  }
}

Objects manifest_objects_of(const bundle::Component& component) {
  Objects objects;
  for (const bundle::Release& release : component.releases) {
    for (const bundle::Manifest& manifest : release.manifests)
      append(objects, kube::objects_in(manifest.rendered().documents));
  }
  return objects;
}

// Empty if `recipe` has none of `refs` enabled.
bundle::Plan plan_of(const scenario::Bundler& bundler, resolve::Recipe recipe, const Values& refs) {
  if (std::none_of(refs.begin(), refs.end(), resolve::is_enabled)) return {};
  recipe.body = recipe.body.with("componentRefs", Value::list(refs));
  bundle::Plan plan = bundler.plan(recipe);
  for (const bundle::Component* component : plan.components) manifest_objects_of(*component);
  return plan;
}

// A move of one component is not held up by another that cannot be bundled.
bundle::Plan plan_for(const scenario::Bundler& bundler, const resolve::Recipe& recipe, const Scope& scope) {
  try {
    return plan_of(bundler, recipe, recipe.components());
  } catch (const Error&) {
    if (!scope.substitute) throw;
  }
  Values sound;
  for (const Value& ref : recipe.components()) {
    try {
      plan_of(bundler, recipe, {ref});
      sound.push_back(ref);
    } catch (const Error&) {
      if (has(scope.components, ref["name"].text())) throw;
    }
  }
  return plan_of(bundler, recipe, sound);
}

struct Planned {
  bundle::Plan plan{};
  const bundle::Options* options = nullptr;
  Findings faults{};
};

Planned try_to_plan(const scenario::Bundler& bundler, const resolve::Recipe& recipe, const Scope& scope) {
  try {
    return {.plan = plan_for(bundler, recipe, scope), .options = &bundler.request_for(recipe).planner->options()};
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::bad_input && error.finding().code != bundle::unknown_rule) throw;
    return {.faults = error.findings()};
  }
}

struct Located {
  fs::path path{};
  Findings failure{};
};

Located locate(const HelmSetup& setup, const helm::Chart& chart) {
  const helm::Library& library = setup.library;
  if (!setup.may_pull && library.kind() == helm::Library::Kind::upstream && library.find(chart).empty()) {
    return {.failure = {{.code = "chart-unavailable",
                         .where = chart.where,
                         .message = chart.str() + " has not been pulled",
                         .advice = "run `aicr-harness charts pull`"}}};
  }
  try {
    const fs::path& path = library.require(chart);
    helm::read_metadata(path);  // A damaged archive is as good as none.
    return {.path = path};
  } catch (const Error& error) {
    if (error.finding().code != "chart-unavailable") throw;
    return {.failure = error.findings()};
  }
}

std::unique_ptr<Install> make_install(const bundle::Component& component, const Value& criteria, const Scope& scope) {
  auto install = std::make_unique<Install>();
  install->component = &component;
  install->criteria = criteria;
  const bool is_asked_for = scope.components.empty() || has(scope.components, component.name);
  if (resolve::has_upstream_chart(component.ref)) install->chart = helm::Chart::of(component.ref);
  if (is_asked_for && install->chart && scope.substitute) install->chart = scope.substitute(*install->chart);
  install->manifest_objects = manifest_objects_of(component);
  return install;
}

void require_component(const tree::Catalog& catalog, const std::string& name) {
  if (catalog.component(name).exists()) return;
  Strings names;
  for (const auto& named : catalog.registry) names.push_back(named.first);
  fail("unknown-component", {},
       fmt::format("'{}' is not a component; {}", name, suggest(name, names, "take a name from registry.yaml")));
}

std::string identity_of(const helm::Chart& chart) { return chart.source + " " + chart.str(); }

}  // namespace

const Value& facts() {
  static const Value content = yaml::read_builtin("harness/checks/charts/data/facts.yaml");
  return content;
}

Objects Install::objects() const {
  Objects all = rendering != nullptr ? rendering->objects : Objects{};
  append(all, manifest_objects);
  return all;
}

std::string Install::label() const {
  if (!chart) return name();
  return chart->name == name() ? chart->str() : fmt::format("{} (chart {})", name(), chart->str());
}

Location Install::blame(const Value& holder, std::string_view key) const {
  const auto in_manifest = [&](const Object& object) {
    return object.document().where().source == holder.where().source;
  };
  if (!chart || std::any_of(manifest_objects.begin(), manifest_objects.end(), in_manifest))
    return holder.where_key(key);
  Location written;
  if (holder[key].exists()) {
    yaml::walk(component->values.all, [&](const yaml::Path&, const Value& value) {
      if (written.line == 0 && value[key] == holder[key]) written = value.where_key(key);
    });
  }
  return written.line > 0 ? written : chart->where;
}

Finding Install::report(Finding finding) const {
  finding.component = name();
  return codes::rated(std::move(finding));
}

Finding Install::state_limit(Finding finding) const {
  finding.severity = Severity::note;
  finding.component = name();
  return finding;
}

RenderedTree::RenderedTree(const tree::Catalog& catalog, const resolve::Matrix& matrix, const HelmSetup& setup,
                           const Scope& scope)
    : bundler_(catalog, scenario::read_scenario(builtin_source(facts()["scenario"].text()), "GoldenScenario")),
      setup_(setup),
      broken_recipes_(matrix.faults()),
      asked_for_(scope.components) {
  std::erase_if(broken_recipes_, [](const Finding& fault) { return fault.severity != Severity::error; });
  for (const std::string& name : scope.components) require_component(catalog, name);
  plan(matrix, scope);
  render();
}

void RenderedTree::plan(const resolve::Matrix& matrix, const Scope& scope) {
  std::vector<const resolve::Route*> routes;
  for (const resolve::Route& route : matrix.routes) {
    if (route.recipe == resolve::none) continue;
    if (!scope.takes_route || scope.takes_route(route)) {
      routes.push_back(&route);
    } else {
      has_every_recipe_ = false;
    }
  }
  const std::vector<Planned> plans = parallel_map(routes, [&](const resolve::Route* route) {
    return try_to_plan(bundler_, matrix.recipe_for(route->first_query), scope);
  });
  std::map<const bundle::Component*, Install*> known;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    for (const Finding& fault : plans[i].faults) broken_recipes_.emplace_back(fault).recipes = routes[i]->named;
    if (!plans[i].faults.empty()) continue;
    const bundle::Plan& planned = plans[i].plan;
    recipes_.push_back({routes[i]->body["constraints"], routes[i]->named, {}, planned, plans[i].options});
    for (const std::string& name : routes[i]->named)
      add_once(recipes_.back().services, matrix.axes.query(matrix.named.at(name))[tree::service]);
    for (const bundle::Component* component : planned.components) {
      Install*& install = known[component];
      if (install == nullptr) {
        install = installs_.emplace_back(make_install(*component, planned.recipe.criteria, scope)).get();
        in_scope_.push_back(install);
      }
      append(install->recipes, routes[i]->named);
      recipes_.back().installs.push_back(install);
    }
  }
  sort_and_merge(broken_recipes_);
}

// An empty path for a chart that cannot be had.
std::map<std::string, fs::path> RenderedTree::locate_charts() {
  std::map<std::string, Strings> recipes;
  std::vector<const Install*> wanting;
  std::vector<const Install*> asked_for_first = in_scope_;
  std::ranges::stable_partition(asked_for_first, [&](const Install* install) { return is_asked_for(*install); });
  for (const Install* install : asked_for_first) {
    if (!install->chart) continue;
    const auto [reached, is_new] = recipes.try_emplace(identity_of(*install->chart));
    append(reached->second, install->recipes);
    if (is_new) wanting.push_back(install);
  }
  const std::vector<Located> located =
      parallel_map(wanting, [&](const Install* install) { return locate(setup_, *install->chart); });
  std::map<std::string, fs::path> paths;
  for (std::size_t i = 0; i < wanting.size(); ++i) {
    const std::string chart = identity_of(*wanting[i]->chart);
    paths[chart] = located[i].path;
    if (!is_asked_for(*wanting[i])) continue;
    if (located[i].failure.empty()) ++chart_count_;
    for (Finding failure : located[i].failure) {
      failure.recipes = recipes.at(chart);
      unavailable_.push_back(wanting[i]->report(std::move(failure)));
    }
  }
  return paths;
}

void RenderedTree::render() {
  const std::map<std::string, fs::path> paths = locate_charts();
  std::unordered_map<Value, const Rendering*, yaml::DataHash> distinct;
  for (const std::unique_ptr<Install>& install : installs_) {
    if (!install->chart) continue;
    const helm::RenderRequest request{paths.at(identity_of(*install->chart)), install->name(),
                                      install->component->target_namespace(), install->component->values.all};
    if (request.chart.empty()) continue;
    const Rendering*& rendering =
        distinct[Value::list({request.chart.native(), request.release, request.target_namespace, request.values})];
    if (rendering == nullptr)
      rendering = renderings_.emplace_back(std::make_unique<Rendering>(Rendering{request})).get();
    install->rendering = rendering;
  }
  Memo<std::string, Parsed> documents;
  parallel_for(renderings_.size(), [&](std::size_t i) { fill(*renderings_[i], setup_.renderer, documents); });
}

std::vector<images::Mention> images_in(const Object& object) {
  if (object.is_crd()) return {};
  std::vector<images::Mention> found = images::find_images(object.document());
  for (const Entry& file : object["data"].entries()) {
    if (object.kind() != "ConfigMap" || !(file.key.ends_with(".yaml") || file.key.ends_with(".yml"))) continue;
    try {
      for (const Value& document : yaml::read_documents(make_source(file.key, file.value.text())))
        append(found, images::find_images(document));
    } catch (const Error&) {
      // It is a template for the program that reads it.
    }
  }
  std::erase_if(found, [](const images::Mention& mention) { return mention.reference.name.empty(); });
  return found;
}

}  // namespace aicr::charts
