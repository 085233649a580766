#include "harness/checks/lint/inspection.h"

#include <algorithm>

#include "harness/checks/lint/subjects.h"
#include "harness/support/yaml/reader.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::lint {
namespace {

// The named recipes that use each file, and each entry of the registry.
class Users {
 public:
  explicit Users(const Inspection& inspection) : catalog_(inspection.catalog) {
    for (const resolve::Route& route : inspection.matrix.routes) {
      for (const tree::Layer* layer : route.applied.empty() ? route.leaves : route.applied) {
        add(layer->file, route.reach());
        for (const Value& name : layer->spec()["mixins"].items()) {
          if (const tree::Layer* mixin = catalog_.mixin(name.text())) add(mixin->file, route.reach());
        }
      }
    }
    for (const Component& component : inspection.components) {
      append(by_component_[component.name()], component.recipes);
      add(catalog_.component(component.name())["healthCheck"]["assertFile"].text(), component.recipes);
      for (const Manifest& manifest : component.manifests) add(manifest.reference.text(), component.recipes);
      if (!component.ref["valuesFile"].exists()) continue;
      add(component.ref["valuesFile"].text(), component.recipes);
      add("components/" + component.name() + "/values.yaml", component.recipes);
    }
    for (const auto& [name, entry] : catalog_.registry)
      entries_.try_emplace({entry.where().file(), entry.where().line}, entry["name"].text());
    for (auto& file : by_file_) sort_unique(file.second);
  }

  Strings of(const Location& where) const {
    if (const auto file = by_file_.find(where.file()); file != by_file_.end()) return file->second;
    const auto next = entries_.upper_bound({where.file(), where.line});
    if (next == entries_.begin() || std::prev(next)->first.first != where.file()) return {};
    const auto component = by_component_.find(std::prev(next)->second);
    return component == by_component_.end() ? Strings{} : component->second;
  }

 private:
  void add(const std::string& name, const Strings& recipes) {
    if (const tree::TreeFile* file = catalog_.tree->find(name)) append(by_file_[file->shown], recipes);
  }

  const tree::Catalog& catalog_;
  std::map<std::string, Strings, std::less<>> by_file_;
  std::map<std::string, Strings, std::less<>> by_component_;
  std::map<std::pair<std::string_view, std::uint32_t>, std::string>
      entries_;  // By the file and line where each starts.
};

}  // namespace

const Value& facts() {
  static const Value content = yaml::read_builtin("harness/checks/lint/data/facts.yaml");
  return content;
}

const Component* Recipe::find(std::string_view alias) const {
  if (const auto named = components.find(alias); named != components.end()) return named->second;
  const auto found =
      std::ranges::find_if(components, [&](const auto& each) { return Component::goes_by(each.second->ref, alias); });
  return found == components.end() ? nullptr : found->second;
}

bool Recipe::is_complete() const {
  return std::ranges::all_of(components, [](const auto& each) { return each.second->complete; });
}

bool Recipe::is_on_openshift() const {
  return std::ranges::any_of(route->applied, [](const tree::Layer* overlay) {
    return overlay->criteria[tree::service] == facts()["openShift"]["service"].text();
  });
}

Inspection::Inspection(const tree::TreePaths& paths, const policy::Policy& project_policy)
    : policy(project_policy), catalog(tree::examine_catalog(paths)), checkout(paths.recipes) {
  adopt(catalog.faults);
  adopt(catalog.slips);
}

void Inspection::report(Code code, const Location& where, std::string message, std::string advice, About about) {
  adopt({.code = code,
         .severity = about.severity.value_or(codes::severity_of(code)),
         .where = where,
         .message = std::move(message),
         .component = std::move(about.component),
         .subject = std::move(about.subject),
         .advice = std::move(advice),
         .former_names = std::move(about.former_names),
         .group = std::move(about.group)},
        about.recipes);
}

void Inspection::report_once(Code code, const Location& where, std::string message, std::string advice, About about) {
  const auto first = first_at_line_.find({code, std::string(where.file()), where.line});
  if (first == first_at_line_.end())
    return report(code, where, std::move(message), std::move(advice), std::move(about));
  if (about.recipes) append(reported_[first->second].finding.recipes, *about.recipes);
}

void Inspection::adopt(Finding finding, const std::optional<Strings>& reach) {
  first_at_line_.try_emplace({finding.code, std::string(finding.where.file()), finding.where.line}, reported_.size());
  finding.recipes = reach.value_or(Strings{});
  reported_.push_back({std::move(finding), !reach});
}

void Inspection::adopt(const Findings& findings) {
  for (const Finding& finding : findings)
    adopt(finding, finding.recipes.empty() ? std::nullopt : std::optional(finding.recipes));
}

bool Inspection::reported(Code code, const Location& where) const {
  return first_at_line_.contains({code, std::string(where.file()), where.line});
}

Findings Inspection::finish() const {
  const Users users(*this);
  Findings findings;
  for (const Reported& each : reported_) {
    Finding& finding = findings.emplace_back(each.finding);
    if (each.reach_by_place) append(finding.recipes, users.of(finding.where));
  }
  sort_and_merge(findings);
  name_subjects(*this, findings);
  return findings;
}

bool Inspection::lost_file_holds(std::string_view text) const {
  // Nothing is known of a file that could not even be read as text.
  return std::any_of(lost_files.begin(), lost_files.end(),
                     [&](const Source& file) { return file.text.empty() || contains(file.text, text); });
}

bool Inspection::lost_file_declares(std::string_view name) const {
  return lost_file_holds(fmt::format("name: {}\n", name)) ||
         std::any_of(lost_files.begin(), lost_files.end(),
                     [&](const Source& file) { return fs::path(file.path).stem().native() == name; });
}

bool Inspection::is_in_data(const Location& where) const {
  const fs::path& data = catalog.tree->paths().data;
  return !data.empty() && where.file().starts_with((data / "").native());
}

bool same_place(const Location& a, const Location& b) {
  return a.known() && a.line == b.line && a.column == b.column && a.file() == b.file();
}

std::string short_place(const Location& where) {
  const fs::path path(where.file());
  const fs::path folder = path.filename() == "registry.yaml" ? "" : path.parent_path().filename();
  return fmt::format("{}:{}", (folder / path.filename()).string(), where.line);
}

Entries constraint_lists(const Value& spec) {
  Entries lists{{"", spec["constraints"]}};
  for (const Entry& phase : spec["validation"].entries()) lists.push_back({phase.key, phase.value["constraints"]});
  return lists;
}

}  // namespace aicr::lint
