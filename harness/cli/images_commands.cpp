// images sync and list.
#include <set>

#include "harness/cli/campaign.h"
#include "harness/cli/charts_commands.h"
#include "harness/cli/checking.h"
#include "harness/cli/output.h"
#include "harness/report/document.h"
#include "harness/report/findings.h"
#include "harness/report/pins_report.h"
#include "harness/support/base/wording.h"
#include "harness/versions/images/files.h"
#include "harness/versions/images/sync.h"

namespace aicr::cli {
namespace {

// Those that the operands name, or with none the tree's.
std::vector<fs::path> files_to_sync(const Invocation& invocation) {
  std::vector<fs::path> files;
  const Strings targets(invocation.operands().begin() + 1, invocation.operands().end());
  if (targets.empty()) {
    const tree::Tree tree(invocation.tree());
    for (const tree::TreeFile& file : tree.files()) {
      if (images::may_hold_images(file.name)) files.push_back(file.path);
    }
  }
  for (const std::string& target : targets) {
    if (is_folder(target)) {
      append(files, images::files_below(target));
    } else {
      files.emplace_back(target);
    }
  }
  for (const Value& pattern : invocation.values("exclude").items()) {
    if (std::erase_if(files, [&](const fs::path& file) { return images::is_excluded(file, pattern.text()); }) == 0)
      log_info(fmt::format("--exclude {} leaves out no further file", pattern.text()));
  }
  return files;
}

Exit run_sync(const Invocation& invocation) {
  const fs::path list_file = invocation.operands().front();
  const std::vector<images::Wanted> list =
      images::read_version_list(read_source(list_file), invocation.values("map").items());
  std::set<fs::path> seen{fs::weakly_canonical(list_file)};
  std::vector<SourcePtr> sources;
  for (const fs::path& file : files_to_sync(invocation)) {
    if (seen.insert(fs::weakly_canonical(file)).second) sources.push_back(read_source(file.lexically_normal()));
  }
  const bool only_checks = invocation.has("check");
  const images::Sync sync = images::plan_sync(list, sources, only_checks);

  verdict::Result result = images::sync_result(sync, sources.size(), only_checks);
  const verdict::Terms terms = terms_without_tree(invocation);
  verdict::Verdict verdict = verdict::conclude(result, terms);
  if (!only_checks && verdict.status == verdict::Status::passed && !sync.stale.empty()) {
    if (invocation.operands().size() == 1) pins::require_within_layer(invocation.tree(), sync.edits);
    const verdict::Result edited = apply_edits(invocation, "images", sync.edits);
    verdict.summary = edited.summary + "; " + verdict.summary;
    verdict.details = edited.details;
    if (!verdict.findings.empty()) verdict.details += "\n" + report::findings_to_text(verdict.findings);
    verdict.extra = edited.extra;
  }
  return print_checks(invocation, {verdict});
}

Exit run_images_list(const Invocation& invocation) {
  const pins::Survey survey(invocation.workspace());
  Strings all_names;
  for (const auto& named : survey.matrix.named) all_names.push_back(named.first);
  for (const std::string& name : invocation.operands()) {
    if (!has(all_names, name))
      fail("unknown-recipe", {},
           fmt::format("there is no named recipe '{}'; {}", name,
                       suggest(name, all_names, "name an overlay that has criteria")));
  }
  const bool filtered = !invocation.operands().empty();
  const Strings& recipes = filtered ? invocation.operands() : all_names;

  report::Rows rows{{"component", "recipes", "image"}};
  Values items;
  std::map<std::string, Strings> by_recipe;
  const ChartImages rendered =
      invocation.has("charts") ? chart_images(invocation.workspace(), invocation.operands()) : ChartImages{};
  for (pins::ListedImage& image : pins::united(pins::list_images(survey.uses), rendered.images)) {
    if (filtered) std::erase_if(image.named, [&](const std::string& name) { return !has(recipes, name); });
    if (filtered && image.named.empty()) continue;
    // The render has it in full.
    if (invocation.has("charts") && contains(image.image, pins::from_chart)) continue;
    rows.push_back({image.component, std::to_string(image.named.size()), image.image});
    items.push_back(report::place_to_value(image.where)
                        .with("image", image.image)
                        .with("component", image.component)
                        .with("namedRecipes", Value::strings(image.named)));
    for (const std::string& name : image.named) add_once(by_recipe[name], image.image);
  }
  Entries of_recipes;
  for (const std::string& name : recipes) of_recipes.push_back({name, Value::strings(by_recipe[name])});

  verdict::Result result{
      .check = "images",
      .summary = fmt::format("the tree names {} for {}; those that only a chart names are not listed without --charts",
                             count_of(items.size(), "image"), count_of(recipes.size(), "named recipe")),
      .examined = survey.matrix.query_count()};
  if (invocation.has("charts")) {
    result.summary = fmt::format("{} for {}, from the tree and the {}", count_of(items.size(), "image"),
                                 count_of(recipes.size(), "named recipe"), rendered.charts_used);
  }
  if (!items.empty()) result.details = report::rows_to_text(rows);
  result.counts = {{"namedRecipes", Value::count(recipes.size())}};
  result.extra = {{"images", Value::list(std::move(items))}, {"recipes", Value::map(std::move(of_recipes))}};
  return print_checks(invocation, {verdict::conclude(result)});
}

}  // namespace

Commands images_commands() {
  return {{"images sync", "Hold image tags to one list of versions", run_sync,
           Flags{{"check", "", "Write nothing, and fail if an image is out of step"},
                 {"map", "VARIABLE=IMAGE",
                  "The images, with commas between, that a variable of the list stands for, or 'ignore'", "", true},
                 {"exclude", "PATTERN", "Leave out the files and folders of this name; * stands for any characters", "",
                  true}} +
               edit_flags() + policy_flags(),
           checking_formats(), "FILE [FOLDER...]"},
          {"images list",
           "List the images that recipes name",
           run_images_list,
           {{"charts", charts_flag().argument, "Also list the images that these charts render"}},
           {"text", "json"},
           "[RECIPE...]"}};
}

}  // namespace aicr::cli
