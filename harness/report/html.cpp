// The HTML page. Every string is escaped before data/report.html.tmpl sees it; only figures and
// documents pass as markup.
#include "harness/report/html.h"

#include <algorithm>
#include <functional>
#include <unordered_map>

#include "harness/report/document.h"
#include "harness/report/page_news.h"
#include "harness/support/base/builtin.h"
#include "harness/support/base/wording.h"
#include "harness/support/gotemplate/template.h"

namespace aicr::report {
namespace {

Value escaped(const Value& value) {
  if (value.is_string()) return markup_text(value.text());
  Values items = value.items();
  Entries entries = value.entries();
  for (Value& item : items) item = escaped(item);
  for (Entry& entry : entries)
    entry.value = entry.key == "message" ? Value(prose_to_html(entry.value.text())) : escaped(entry.value);
  return value.is_list() ? Value::list(std::move(items)) : value.is_map() ? Value::map(std::move(entries)) : value;
}

// Part by part, so that a large tree stays within the limits on one template's output.
std::string fill(std::string_view part, const Value& data, const Value& markup = Value::null()) {
  static const gotemplate::Template page(builtin_source("harness/report/data/report.html.tmpl"));
  return page.render(escaped(data).with("part", part).with("markup", markup)).text;
}

// Components stand in columns by the length of their longest chain of dependencies.
Value dependency_graph(const resolve::Recipe& recipe) {
  constexpr std::size_t column_width = 270;
  constexpr std::size_t box_width = 220;
  constexpr std::size_t row_height = 34;
  std::map<std::string, std::pair<std::size_t, std::size_t>> places;
  std::vector<std::size_t> rows;
  Values boxes;
  Values edges;
  for (const Value& name : recipe.body["deploymentOrder"].items()) {
    const Value& ref = recipe.component(name.text());
    Strings needs = ref["dependencyRefs"].item_texts();
    std::erase_if(needs, [&](const std::string& need) { return !places.contains(need); });
    std::size_t column = 0;
    for (const std::string& need : needs) column = std::max(column, places[need].first + 1);
    rows.resize(std::max(rows.size(), column + 1));
    const std::size_t x = column * column_width;
    const std::size_t y = rows[column]++ * row_height;
    places[name.text()] = {column, y};
    const std::string title = fmt::format("{} {}{}{}", name.text(), ref["version"].text(),
                                          needs.empty() ? "" : ", after ", join(needs, ", "));
    boxes.push_back(Value::map(
        {{"x", Value::count(x)}, {"y", Value::count(y)}, {"label", shorten(name.text(), 31)}, {"title", title}}));
    for (const std::string& need : needs) {
      const std::size_t from = places[need].first * column_width + box_width;
      edges.emplace_back(fmt::format("M{0} {1}C{2} {1} {3} {4} {5} {4}", from, places[need].second + 13, from + 30,
                                     x - 30, y + 13, x));
    }
  }
  if (rows.empty()) return {};
  return Value::map({{"boxes", Value::list(std::move(boxes))},
                     {"edges", Value::list(std::move(edges))},
                     {"width", Value::count((rows.size() - 1) * column_width + box_width + 2)},
                     {"height", Value::count(*std::max_element(rows.begin(), rows.end()) * row_height)}});
}

Values by_waves(const Value& waves_by_deployer) {
  Values orders;
  for (const Entry& deployer : waves_by_deployer.entries()) {
    const auto same = std::find_if(orders.begin(), orders.end(),
                                   [&](const Value& order) { return order["waves"] == deployer.value; });
    if (same != orders.end()) {
      *same = same->with("deployers", fmt::format("{}, {}", (*same)["deployers"].text(), deployer.key));
    } else {
      orders.push_back(Value::map({{"deployers", deployer.key}, {"waves", deployer.value}}));
    }
  }
  return orders;
}

Value pods_by_node(const Value& placements) {
  std::map<std::string, Strings> pods;
  for (const Entry& workload : placements.entries()) {
    for (const Value& node : workload.value.items()) pods[node.text()].push_back(workload.key);
  }
  Values nodes;
  for (const auto& [node, own] : pods) nodes.push_back(Value::map({{"name", node}, {"pods", Value::strings(own)}}));
  return Value::list(std::move(nodes));
}

// In the order of their names, but with `any` last.
template <typename Map>
std::vector<const typename Map::value_type*> any_last(const Map& named) {
  std::vector<const typename Map::value_type*> ordered;
  ordered.reserve(named.size());
  for (const auto& each : named) ordered.push_back(&each);
  std::ranges::stable_partition(ordered, [](const auto* each) { return each->first != tree::any; });
  return ordered;
}

class Page {
 public:
  Page(const Qualification& qualification, const PageContext& context)
      : qualification_(qualification), context_(context), sets_(qualification.recipes) {}

  std::string write() {
    // The views name the sets that they are in, so these come first.
    const std::string shared = shared_parts();
    const Grid grid = grid_of(qualification_);
    std::string views;
    Values columns;
    Values rows;
    for (const auto* row : any_last(grid)) {
      Values cells;
      columns.clear();
      for (const auto* column : any_last(row->second)) {
        const auto& [accelerator, recipes] = *column;
        columns.emplace_back(accelerator);
        const Value& own = cells.emplace_back(cell(row->first, accelerator, recipes));
        if (!recipes.empty()) views += fill("cell", own);
        for (const RecipeStanding* standing : recipes) views += fill("recipe", recipe(*standing, own));
      }
      rows.push_back(Value::map({{"service", row->first}, {"cells", Value::list(std::move(cells))}}));
    }
    const Value table =
        Value::map({{"columns", Value::list(std::move(columns))}, {"rows", Value::list(std::move(rows))}});
    return fill("head", head()) + views + shared + fill("overview", table, all_checks().to_html());
  }

 private:
  // What a recipe's view holds of one part of the template. Recipes for which it is equal share it.
  struct Content {
    Value data = Value::null();
    Value markup = Value::null();
  };

  std::string shared_parts() {
    const std::vector<Values> orders = install_orders();
    const std::vector<RecipeStanding>& recipes = qualification_.recipes;
    std::string html = fill("news", news_for_page(context_.news, sets_));
    html += shared_part("chain", [&](std::size_t i) { return Content{recipes[i].views.chain}; });
    html += shared_part("orders", [&](std::size_t i) { return Content{Value::list(orders[i])}; });
    html += shared_part("checks", [&](std::size_t i) { return Content{.markup = checks_of(recipes[i]).to_html()}; });
    html += shared_part("graph", [&](std::size_t i) { return Content{dependency_graph(recipes[i].recipe)}; });
    html += shared_part("nodes", [&](std::size_t i) { return Content{pods_by_node(recipes[i].views.placements)}; });
    html += shared_part("figures",
                        [&](std::size_t i) { return Content{.markup = Value::strings(recipes[i].views.figures)}; });
    return html;
  }

  std::string shared_part(std::string_view part, const std::function<Content(std::size_t)>& content_of) {
    std::unordered_map<Value, std::size_t, yaml::DataHash> positions;
    std::vector<std::pair<Content, RecipeSet>> distinct;
    for (std::size_t recipe = 0; recipe < qualification_.recipes.size(); ++recipe) {
      const Content content = content_of(recipe);
      const auto [known, is_new] = positions.try_emplace(Value::list({content.data, content.markup}), distinct.size());
      if (is_new) distinct.emplace_back(content, sets_.none());
      distinct[known->second].second.set(recipe);
    }
    std::string html;
    for (const auto& [content, recipes] : distinct)
      html += fill(part, Value::map({{"data", content.data}, {"set", sets_.number(recipes)}}), content.markup);
    return html;
  }

  // Anchors are numbers, so that no name from the tree stands in a URL.
  std::size_t position_of(const RecipeStanding& standing) const {
    return static_cast<std::size_t>(&standing - qualification_.recipes.data());
  }
  Value number_of(const RecipeStanding& standing) const { return Value::count(position_of(standing)); }

  Value cell(const std::string& service, const std::string& accelerator,
             const std::vector<const RecipeStanding*>& recipes) const {
    Values members;
    for (const RecipeStanding* standing : recipes) {
      members.push_back(Value::map({{"id", number_of(*standing)},
                                    {"name", standing->name},
                                    {"level", name_of(standing->level)},
                                    {"evidence", evidence(*standing)}}));
    }
    return Value::map({{"id", recipes.empty() ? Value() : number_of(*recipes.front())},
                       {"title", fmt::format("{} with {}", service == tree::any ? "any service" : service,
                                             accelerator == tree::any ? "any accelerator" : accelerator)},
                       {"level", name_of(lowest_level(recipes))},
                       {"count", count_of(recipes.size(), "recipe")},
                       {"recipes", Value::list(std::move(members))}});
  }

  static Value evidence(const RecipeStanding& standing) {
    Values rows;
    for (const verdict::Evidence& each : standing.evidence)
      rows.push_back(Value::map({{"name", each.check}, {"status", name_of(each.status)}}));
    return Value::list(std::move(rows));
  }

  // For each recipe: the waves of releases, once for the deployers that share them.
  std::vector<Values> install_orders() const {
    std::vector<Values> orders(qualification_.recipes.size());
    for (const verdict::Verdict& check : qualification_.checks) {
      for (const Value& order : check.install_orders.items()) {
        const Values waves = by_waves(order["waves"]);
        for (const std::size_t recipe : sets_.positions_of(order["recipes"].item_texts()))
          append(orders[recipe], waves);
      }
    }
    return orders;
  }

  // Of one recipe, or of all.
  Document attestations(const std::optional<std::string>& name) const {
    Rows rows{{"Recipe", "Date", "Names as signer", "Published at"}};
    for (const records::Attestation& each : context_.attestations) {
      if (name && each.recipe != *name) continue;
      rows.push_back(each.recipe.empty() ? Strings{each.file + " cannot be read"}
                                         : Strings{each.recipe, each.date, each.signer.empty() ? "nobody" : each.signer,
                                                   each.artifact});
    }
    if (rows.size() == 1) return {};
    constexpr const char* caveat =
        "The tree's evidence/ folder records these runs on real clusters. The harness has not checked their signatures "
        "or their results, nor whether the recipe has changed since. They count towards no level.";
    return Document().section("Upstream's evidence, not verified here", Document().paragraph(caveat).table(rows));
  }

  Document checks_of(const RecipeStanding& standing) const {
    Rows rows;
    for (const verdict::Evidence& each : standing.evidence)
      rows.push_back({each.check, std::string(name_of(each.status)), each.basis});
    return Document().section("Checks", status_table(rows)).add(attestations(standing.name));
  }

  Document all_checks() const {
    return Document()
        .section("Checks", status_table(status_rows(qualification_.checks)))
        .add(not_covered_document(qualification_.checks, true))
        .add(attestations(std::nullopt));
  }

  Value recipe(const RecipeStanding& standing, const Value& cell) const {
    return Value::map({{"id", number_of(standing)},
                       {"sets", sets_.numbers_with(position_of(standing))},
                       {"cell", cell.without("recipes")},
                       {"name", standing.name},
                       {"level", name_of(standing.level)},
                       {"query", join(standing.criteria.to_flags(), " ")},
                       {"overlays", standing.recipe.metadata["appliedOverlays"]}});
  }

  Value head() const {
    return Value::map({{"tree", qualification_.tree},
                       {"status", name_of(overall_status(qualification_.checks))},
                       {"levels", levels_to_text(qualification_)},
                       {"rules", qualification_.rules_used["summary"].text()},
                       {"commit", context_.commit},
                       {"date", context_.date},
                       {"sets", sets_.numbers()}});
  }

  const Qualification& qualification_;
  const PageContext& context_;
  RecipeSets sets_;
};

}  // namespace

std::string qualification_to_html(const Qualification& qualification, const PageContext& context) {
  return Page(qualification, context).write();
}

}  // namespace aicr::report
