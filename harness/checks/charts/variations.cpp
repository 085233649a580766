#include "harness/checks/charts/variations.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "harness/checks/charts/install_order.h"
#include "harness/install/workspace.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/set_cover.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/merge.h"
#include "harness/support/yaml/reader.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::charts {
namespace {

const Value& variation_facts() {
  static const Value content = yaml::read_builtin("harness/checks/charts/data/variations.yaml");
  return content;
}

// What the user's aicr, or without one the harness, can be asked for.
struct Offer {
  Strings deployers{bundle::deployer_names.begin(), bundle::deployer_names.end()};
  Strings flags{};
  Strings offline_switches{};
};

Offer offer_of(const tree::Engine* aicr) {
  static const RE2 option(R"((?m)^ {1,6}--([a-z][a-z0-9-]*)(?:, -[\w-]+)*( ?)(\S*).*((?:\n {8,}.*)*))");
  static const RE2 examples(R"(--deployer .*e\.g\. ([^)]*)\))");
  Offer offer;
  const std::string help = aicr == nullptr ? "" : aicr->bundle_help();
  std::string deployers;
  if (!RE2::PartialMatch(help, examples, &deployers)) {
    for (const bundle::FlagSpec& flag : bundle::flag_specs()) offer.flags.emplace_back(flag.name);
    return offer;
  }

  offer.deployers = split_words(replace_all(deployers, ",", " "));
  re2::StringPiece rest(help);
  const char* start = rest.data();
  for (std::string name, blank, argument, more; RE2::FindAndConsume(&rest, option, &name, &blank, &argument, &more);
       start = rest.data()) {
    const std::string_view passed(start, static_cast<std::size_t>(rest.data() - start));
    const std::string words = lower(passed.substr(passed.rfind(" --" + name)));
    const auto is_said = [&](const Value& word) { return contains(words, word.text()); };
    add_once(offer.flags, name);
    if (argument.empty() && std::ranges::none_of(variation_facts()["reachesOut"].items(), is_said))
      offer.offline_switches.push_back(name);
  }
  return offer;
}

// A component is another thing to cover where it has other releases.
std::vector<const InstalledRecipe*> covering_recipes(const InstalledTree& installed,
                                                     const std::optional<Strings>& components) {
  std::map<std::string, std::size_t> numbers;
  const auto for_each_release = [&](const InstalledRecipe& recipe, const auto& visit) {
    for (const bundle::Release* release : recipe.plan.releases) {
      if (!components || has(*components, release->component->name)) visit(release->name);
    }
  };
  for (const InstalledRecipe& recipe : installed.recipes())
    for_each_release(recipe, [&](const std::string& name) { numbers.emplace(name, numbers.size()); });

  std::vector<boost::dynamic_bitset<>> sets;
  for (const InstalledRecipe& recipe : installed.recipes()) {
    boost::dynamic_bitset<>& set = sets.emplace_back(numbers.size());
    for_each_release(recipe, [&](const std::string& name) { set.set(numbers.at(name)); });
  }
  std::vector<const InstalledRecipe*> chosen;
  for (const std::size_t index : smallest_cover(sets)) chosen.push_back(&installed.recipes()[index]);
  return chosen;
}

// COMPONENT:PATH of a value of a chart that is true, and no switch of aicr's. Empty if there is none.
std::string true_value_in(const InstalledRecipe& recipe) {
  std::string found;
  for (const InstalledComponent* install : recipe.components) {
    if (!install->chart || install->component->registry_entry["validations"].exists()) continue;
    yaml::walk(install->component->values.all, [&](const yaml::Path& path, const Value& value) {
      const auto is_plain = [](const std::string& key) { return std::ranges::all_of(key, is_alnum); };
      if (found.empty() && value.is_true() && path.size() > 1 && std::ranges::all_of(path, is_plain))
        found = fmt::format("{}:{}", install->name(), join(path, "."));
    });
  }
  return found;
}

// Its name stays the same, so that aicr's answer can be kept.
const fs::path& file_of_true() {
  static const fs::path path = [] {
    fs::path file = cache_folder() / "aicr-harness-set-file.json";
    write_file(file, "true\n");
    return file;
  }();
  return path;
}

struct Variation {
  std::string deployer;
  Value flags;
  const InstalledRecipe* recipe;
  bool is_guess;  // Its flags may not suit the deployer or the recipe, so that a refusal is no fault.

  std::string str() const {
    Strings words{deployer};
    for (const std::string& flag : flags.keys()) words.push_back("--" + flag);
    return join(words, " ");
  }
};

class Variations {
 public:
  Variations(const InstalledTree& installed, const Findings& usual, const std::optional<Strings>& components)
      : installed_(installed),
        usual_(usual),
        components_(components),
        aicr_(installed.catalog().authority.aicr.get()),
        offer_(offer_of(aicr_)),
        recipes_(covering_recipes(installed, components)) {}

  Examination run() {
    Values rows = variation_facts()["rows"].items();
    Strings known = variation_facts()["always"].item_texts();
    append(known, install::every_flag().options.flags.keys());
    for (const Value& row : rows) append(known, row.keys());
    for (const std::string& name : offer_.offline_switches) {
      if (!has(known, name)) rows.push_back(Value::map({{name, Value::map({})}}));
    }

    if (components_) rows.resize(1);

    std::vector<Variation> all;
    for (const Value& row : rows) {
      for (const std::string& deployer : offer_.deployers) add_variations(row, deployer, &row != rows.data(), all);
    }
    const auto found = parallel_map(all, [&](const Variation& variation) { return try_out(variation); });
    for (std::size_t i = 0; i < all.size(); ++i) take(all[i], found[i]);
    sort_and_merge(examination_.findings);
    if (!all.empty()) say_what_was_covered();
    return std::move(examination_);
  }

 private:
  void add_variations(const Value& row, const std::string& deployer, bool is_guess, std::vector<Variation>& all) const {
    for (const InstalledRecipe* recipe : recipes_) {
      Entries flags;
      for (const Entry& flag : row.entries()) {
        const Value& deployers = flag.value["deployers"];
        if (!has(offer_.flags, flag.key) || (deployers.exists() && !matches_any(deployers, deployer))) continue;
        std::string argument = flag.value["with"].or_else("true").text();
        if (contains(argument, "FILE")) argument = replace_all(argument, "FILE", file_of_true().native());
        if (argument.starts_with("VALUE")) {
          const std::string value = true_value_in(*recipe);
          if (value.empty()) continue;
          argument = value + std::string(without_prefix(argument, "VALUE"));
        }
        flags.push_back({flag.key, argument});
      }
      const bool is_usual = flags.empty() && bundle::Deployer{deployer}.is_implemented();
      if (!is_usual) all.push_back({deployer, Value::map(std::move(flags)), recipe, is_guess});
    }
  }

  Examination try_out(const Variation& variation) const {
    install::Scope scope{
        .takes_route = [&](const resolve::Route& route) { return route.reach() == variation.recipe->reach; }};
    const Value flags = yaml::merge(scope.scenario.spec["flags"], variation.flags, yaml::Nulls::kept);
    scope.scenario.spec =
        scope.scenario.spec.with("flags", flags).with("deployers", Value::strings({variation.deployer}));
    scope.scenario.options = bundle::parse_options(flags);
    const InstalledTree varied(installed_.workspace(), scope);
    Examination examination = examine_install_order(varied);
    std::ranges::copy_if(varied.broken_recipes(), std::back_inserter(examination.findings),
                         [&](const Finding& fault) { return has(fault.recipes, variation.recipe->reach.front()); });
    return examination;
  }

  // Which recipe stands for a component may change with the tree, so a finding belongs to all that have it,
  // or failing that, to those of its service.
  Strings recipes_with(const Finding& finding, const Variation& variation) const {
    const Strings components = reach::components_of(finding);
    Strings recipes;
    for (const InstalledRecipe& recipe : installed_.recipes()) {
      const auto is_in_it = [&](const std::string& name) { return recipe.plan.component(name) != nullptr; };
      if (components.empty() ? recipe.service() == variation.recipe->service()
                             : std::ranges::all_of(components, is_in_it))
        append(recipes, recipe.reach);
    }
    return recipes;
  }

  void take(const Variation& variation, const Examination& found) {
    bool was_tried = true;
    for (Finding finding : found.findings) {
      const bool is_unknown =
          finding.code == "order-unreadable" && !bundle::Deployer{variation.deployer}.is_implemented();
      const bool is_unsuited = variation.is_guess && (codes::is_gap(finding) || codes::is_refusal(finding)) &&
                               finding.code != "bundle-invalid";
      was_tried = was_tried && !codes::is_gap(finding) && !codes::is_refusal(finding);
      if (is_unknown) add_once(examination_.not_covered, "the install order of " + variation.deployer);
      if (is_unknown || is_unsuited) continue;
      // The recipe itself stays qualified by the other deployers.
      if (codes::is_refusal(finding)) {
        finding = {
            .code = "deployer-differs",
            .where = place_named(installed_.catalog().tree->paths().recipes),
            .message = fmt::format("on {}, {}", variation.recipe->service(), split(finding.message, ';').front()),
            .subject = fmt::format("{} on {}", variation.deployer, variation.recipe->service()),
            .advice = "mend the recipe, or the code of aicr for this deployer"};
      }
      const auto is_same = [&](const Finding& other) {
        const bool is_as_grave = other.code == finding.code || other.severity < finding.severity;
        return is_as_grave && other.component == finding.component && other.subject == finding.subject;
      };
      const bool is_by_the_way = components_ && !finding.component.empty() && !has(*components_, finding.component);
      if (finding.severity == Severity::note || is_by_the_way || std::ranges::any_of(usual_, is_same)) continue;
      if (std::ranges::any_of(examination_.findings, is_same) && !finding.subject.empty()) continue;

      const std::string suffix = fmt::format(" (with {})", variation.str());
      finding.message =
          std::string(without_suffix(finding.message, fmt::format(" (with {})", variation.deployer))) + suffix;
      if (!finding.group.message.empty()) finding.group.message += suffix;
      finding.recipes = recipes_with(finding, variation);
      examination_.findings.push_back(std::move(finding));
    }
    if (!was_tried) return;
    add_once(tried_deployers_, variation.deployer);
    for (const std::string& flag : variation.flags.keys()) add_once(tried_flags_, flag);
  }

  void say_what_was_covered() {
    append(tried_flags_, install::every_flag().options.flags.keys());
    sort_unique(tried_flags_);
    sort_unique(tried_deployers_);
    examination_.basis = {fmt::format("{} and {} in pairs on {}", count_of(tried_deployers_.size(), "deployer"),
                                      count_of(tried_flags_.size(), "bundle flag"),
                                      count_of(recipes_.size(), "recipe"))};
    examination_.counts = {{"deployers", Value::strings(tried_deployers_)},
                           {"bundleFlags", Value::strings(tried_flags_)}};
    if (aicr_ == nullptr) {
      examination_.not_covered.emplace_back(
          "what only aicr bundles, such as argocd-helm and --readiness-hooks; set AICR_BIN");
      return;
    }

    Strings untried;
    for (const std::string& flag : offer_.flags) {
      if (!has(tried_flags_, flag) && !has(variation_facts()["always"].item_texts(), flag))
        untried.push_back("--" + flag);
    }
    // A change is tried with few flags, and the summary of one is no place for all the others.
    const std::string flags = components_ ? some_of(untried) : join(untried, ", ");
    if (!untried.empty()) examination_.not_covered.push_back("bundles with " + flags);
  }

  const InstalledTree& installed_;
  const Findings& usual_;
  const std::optional<Strings>& components_;
  const tree::Engine* aicr_;
  Offer offer_;
  std::vector<const InstalledRecipe*> recipes_;
  Strings tried_deployers_;
  Strings tried_flags_;
  Examination examination_;
};

}  // namespace

Examination examine_variations(const InstalledTree& installed, const Findings& usual,
                               const std::optional<Strings>& components) {
  return Variations(installed, usual, components).run();
}

}  // namespace aicr::charts
