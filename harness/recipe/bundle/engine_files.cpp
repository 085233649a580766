#include "harness/recipe/bundle/engine_files.h"

#include <algorithm>

#include "harness/recipe/bundle/layout.h"
#include "harness/recipe/bundle/read.h"
#include "harness/support/yaml/reader.h"

namespace aicr::bundle {
namespace {

using tree::ReadyFile;

bool is_listed_under(std::string_view list, std::string_view text) {
  static const Value lists = yaml::read_builtin("harness/recipe/bundle/data/aicr-flags.yaml");
  const Values& patterns = lists[list].items();
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const Value& pattern) { return glob_matches(pattern.text(), text); });
}

Strings arguments_of(const Options& options, bool for_plan) {
  Strings arguments;
  for (const Entry& flag : options.flags.entries()) {
    if (for_plan && is_listed_under("notForThePlan", flag.key)) continue;
    for (std::string text : flag.value.item_texts()) {
      if (for_plan && flag.key == "set" && text.starts_with("deployer:")) continue;
      if (flag.key == "set-file") {
        const std::size_t file = text.find('=', text.find(':')) + 1;
        text = text.substr(0, file) + fs::absolute(options.folder / text.substr(file)).string();
      }
      // In one word, since a switch takes no argument after it.
      arguments.push_back(fmt::format("--{}={}", flag.key, text));
    }
  }
  return arguments;
}

class WiringReader {
 public:
  WiringReader(const tree::Catalog& catalog, const Plan& plan, const Deployer& deployer,
               const std::vector<ReadyFile>& helm)
      : catalog_(catalog), plan_(plan), deployer_(deployer), helm_(helm) {}

  const Release* release_of(const std::string& path) const {
    const std::string folder = without_folder_number(path.substr(0, path.find('/')));
    const auto found = std::find_if(plan_.releases.begin(), plan_.releases.end(),
                                    [&](const Release* release) { return release->name == folder; });
    return found == plan_.releases.end() ? nullptr : *found;
  }

  Value wiring_of(const ReadyFile& file, const Release* release) const {
    if (is_listed_under("notWiring", file.path) || (release != nullptr && repeats_plan(file, *release))) return {};
    Value content = without_build_stamps(file.path, data_or_text(file));
    if (after_last(file.path, '/') != "Chart.yaml" || release == nullptr) return content;
    return content.with("description", local_chart(*release, deployer_)["description"]);
  }

 private:
  // Some deployers ship templates, or files of another language.
  static Value data_or_text(const ReadyFile& file) {
    try {
      const bool is_template = contains(file.path, "templates/") && contains(file.content->bytes(), "{{");
      if (is_data_file(file.path) && !is_template) return parse_bundle_file(*file.content);
    } catch (const Error&) {
      // Kept as text.
    }
    return {file.content->bytes(), place_named("aicr's bundle/" + file.path)};
  }

  bool repeats_plan(const ReadyFile& file, const Release& release) const {
    if (release.is_direct()) return true;
    const FinalValues& values = release.component->values;
    const std::string inside = file.path.substr(file.path.find('/') + 1);
    if (inside == "values.yaml") return parse_bundle_file(*file.content) == values.fixed;
    if (inside == "cluster-values.yaml") return parse_bundle_file(*file.content) == values.dynamic;
    if (!inside.starts_with("templates/") && !inside.starts_with("manifests/")) return false;
    const auto same = [&](const ReadyFile& other) { return other.content == file.content; };
    if (std::any_of(helm_.begin(), helm_.end(), same)) return true;
    // Flux ships the tree's own file, or one that the bundler makes.
    const tree::TreeFile* own = catalog_.tree->find(without_prefix(inside, "templates/"));
    if (own != nullptr) return catalog_.tree->read(*own)->text == file.content->source()->text;
    const auto same_text = [&](const ReadyFile& other) {
      return after_last(other.path, '/') == after_last(inside, '/') && data_or_text(other) == data_or_text(file);
    };
    return std::any_of(helm_.begin(), helm_.end(), same_text);
  }

  const tree::Catalog& catalog_;
  const Plan& plan_;
  const Deployer& deployer_;
  const std::vector<ReadyFile>& helm_;
};

}  // namespace

Strings to_arguments(const Options& options) { return arguments_of(options, false); }
Strings plan_arguments(const Options& options) { return arguments_of(options, true); }

Files files_from_engine(const tree::Catalog& catalog, const Plan& plan, const Deployer& deployer,
                        const std::vector<ReadyFile>& written, const std::vector<ReadyFile>& helm) {
  const WiringReader reader(catalog, plan, deployer, helm);
  Files files;
  for (const ReadyFile& file : written) {
    if (file.path == "checksums.txt") continue;
    const Release* release = reader.release_of(file.path);
    files.push_back({.path = file.path,
                     .text = [content = file.content] { return content->bytes(); },
                     .wiring = reader.wiring_of(file, release),
                     .release = release,
                     .access = file.path.ends_with(".sh") ? Access::executable : Access::usual,
                     .in_checksums = is_in_checksums(written, file.path)});
  }
  return files;
}

}  // namespace aicr::bundle
