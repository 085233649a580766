// The HTML page. Every string is escaped before data/report.html.tmpl sees it; only figures and
// documents pass as markup.
#include "harness/report/html.h"

#include <algorithm>
#include <functional>

#include "harness/report/causes.h"
#include "harness/report/document.h"
#include "harness/report/findings.h"
#include "harness/support/base/builtin.h"
#include "harness/support/base/wording.h"
#include "harness/support/gotemplate/template.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::report {
namespace {

Value escaped(const Value& value) {
  if (value.is_string()) return markup_text(value.text());
  Values items = value.items();
  Entries entries = value.entries();
  for (Value& item : items) item = escaped(item);
  for (Entry& entry : entries) entry.value = escaped(entry.value);
  return value.is_list() ? Value::list(std::move(items)) : value.is_map() ? Value::map(std::move(entries)) : value;
}

// Part by part, so that a large tree stays within the limits on one template's output.
std::string fill(const char* part, const Value& data, const Document& checks = {}, const Strings& figures = {}) {
  static const gotemplate::Template page(builtin_source("harness/report/data/report.html.tmpl"));
  return page
      .render(
          escaped(data).with("part", part).with("checks", checks.to_html()).with("figures", Value::strings(figures)))
      .text;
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

Value finding_row(const Finding& finding) {
  return Value::map({{"code", finding.code.str()},
                     {"place", finding.where.str()},
                     {"line", shorten(trim(finding.where.line_text()), 160)},
                     {"message", finding.text()}});
}

Value cause_row(const RankedCause& cause) {
  const Finding& first = cause.findings.front();
  Values rows;
  for (const Finding& finding : cause.findings) rows.push_back(finding_row(finding));
  return Value::map({{"severity", name_of(first.severity)},
                     {"component", first.component},
                     {"title", codes::table()[first.code]["summary"]},
                     {"count", rows.size() > 1 ? count_of(rows.size(), "finding") : ""},
                     {"reach", cause.recipes.empty() ? "" : count_of(cause.recipes.size(), "recipe")},
                     {"findings", Value::list(std::move(rows))}});
}

// The causes under the headings of their consequences. Only the worst is unfolded.
Value cause_groups(const Findings& findings) {
  Values groups;
  for (const RankedCause& cause : ranked_causes(findings)) {
    const Value row = cause_row(cause).with("open", Value::boolean(groups.empty()));
    if (groups.empty() || groups.back()["title"].text() != cause.consequence)
      groups.push_back(Value::map({{"title", cause.consequence}}));
    Values causes = groups.back()["causes"].items();
    causes.push_back(row);
    groups.back() = groups.back().with("causes", Value::list(std::move(causes)));
  }
  return Value::list(std::move(groups));
}

// For the whole tree, or for one recipe.
Value news_lists(const News& news, const std::optional<std::string>& recipe) {
  const auto list = [&](Findings findings, const auto& is_wanted) {
    std::erase_if(findings,
                  [&](const Finding& each) { return !is_wanted(each) || (recipe && !has(each.recipes, *recipe)); });
    if (findings.empty()) return Value::null();
    return Value::map({{"count", verdict::severity_counts(findings)}, {"groups", cause_groups(findings)}});
  };
  const auto is_error = [](const Finding& each) { return each.severity == Severity::error; };
  const auto is_any = [](const Finding&) { return true; };
  Values mended;
  for (const Finding& finding : recipe ? Findings() : ranked(news.mended)) mended.emplace_back(finding.message);
  return Value::map({{"since", news.since},
                     {"errors", list(news.fresh, is_error)},
                     {"others", list(news.fresh, std::not_fn(is_error))},
                     {"standing", list(news.standing, is_any)},
                     {"known", list(news.known, is_any)},
                     {"mended", Value::list(std::move(mended))}});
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

class Page {
 public:
  Page(const Qualification& qualification, const PageContext& context)
      : qualification_(qualification), context_(context) {}

  std::string write() const {
    std::string cells;
    Values columns;
    Values rows;
    for (const auto& [service, row] : grid_of(qualification_)) {
      Values row_cells;
      columns.clear();
      for (const auto& [accelerator, recipes] : row) {
        columns.emplace_back(accelerator);
        row_cells.push_back(cell(service, accelerator, recipes));
        if (!recipes.empty()) cells += fill("cell", row_cells.back());
        for (const RecipeStanding* standing : recipes)
          cells += fill("recipe", recipe(*standing).with("cell", row_cells.back()), checks_of(*standing),
                        standing->views.figures);
      }
      rows.push_back(Value::map({{"service", service}, {"cells", Value::list(std::move(row_cells))}}));
    }
    const Value summary =
        overview().with("columns", Value::list(std::move(columns))).with("rows", Value::list(std::move(rows)));
    return fill("head", summary) + cells + fill("overview", summary, all_checks());
  }

 private:
  // Anchors are numbers, so that no name from the tree stands in a URL.
  Value number_of(const RecipeStanding& standing) const {
    return Value::count(static_cast<std::size_t>(&standing - qualification_.recipes.data()));
  }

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

  // The waves of releases, once for the deployers that share them.
  Value install_order(const std::string& name) const {
    Values orders;
    for (const verdict::Verdict& check : qualification_.checks) {
      for (const Value& order : check.install_orders.items()) {
        if (has(order["recipes"].item_texts(), name)) append(orders, by_waves(order["waves"]));
      }
    }
    return Value::list(std::move(orders));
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

  Value recipe(const RecipeStanding& standing) const {
    std::map<std::string, Strings> pods_by_node;
    for (const Entry& workload : standing.views.placements.entries()) {
      for (const Value& node : workload.value.items()) pods_by_node[node.text()].push_back(workload.key);
    }
    Values nodes;
    for (const auto& [node, pods] : pods_by_node)
      nodes.push_back(Value::map({{"name", node}, {"pods", Value::strings(pods)}}));
    return Value::map({{"id", number_of(standing)},
                       {"name", standing.name},
                       {"level", name_of(standing.level)},
                       {"query", join(standing.criteria.to_flags(), " ")},
                       {"news", news_lists(context_.news, standing.name)},
                       {"chain", standing.views.chain},
                       {"orders", install_order(standing.name)},

                       {"overlays", standing.recipe.metadata["appliedOverlays"]},
                       {"graph", dependency_graph(standing.recipe)},
                       {"nodes", Value::list(std::move(nodes))}});
  }

  Value overview() const {
    return Value::map({{"tree", qualification_.tree},
                       {"status", name_of(overall_status(qualification_.checks))},
                       {"levels", levels_to_text(qualification_)},
                       {"rules", qualification_.rules_used["summary"].text()},
                       {"commit", context_.commit},
                       {"date", context_.date},

                       {"news", news_lists(context_.news, std::nullopt)}});
  }

  const Qualification& qualification_;
  const PageContext& context_;
};

}  // namespace

std::string qualification_to_html(const Qualification& qualification, const PageContext& context) {
  return Page(qualification, context).write();
}

}  // namespace aicr::report
