#include "harness/recipe/tree/profile_patch.h"

#include <fmt/format.h>

#include "harness/support/yaml/merge.h"

namespace aicr::tree {

Value patched_overlay(const Tree& tree, const TreeFile& file) {
  const std::vector<TreeFile> versions = tree.versions_of(file.name);
  if (versions.size() < 2 || !file.name.starts_with("overlays/")) return {};
  const Value& patch = tree.read_data(file).content;
  if (patch["spec"].keys() != Strings{"profile"}) return {};

  const Value& overlay = tree.read_data(versions.front()).content;
  const Value& declared = overlay["spec"]["profile"];
  const Value& added = patch["spec"]["profile"];
  const auto refuse = [&](const Location& where, const std::string& fault) {
    fail("bad-profile", where,
         fmt::format("this file holds only a profile, so it adds values to {}, but {}", versions.front().shown, fault));
  };
  if (!declared.exists()) refuse(patch["spec"].where_key("profile"), "that has none; copy the whole overlay here");
  for (const auto& [own, theirs] :
       {std::pair(&patch["metadata"], &overlay["metadata"]), std::pair(&added, &declared)}) {
    if ((*own)["name"] != (*theirs)["name"])
      refuse(own->where_key("name"), fmt::format("this name differs; write '{}'", (*theirs)["name"].text()));
  }
  for (const Entry& field : added.entries()) {
    if (!has({"name", "values"}, field.key)) refuse(field.where, fmt::format("it sets '{}'; remove that", field.key));
  }
  if (added["values"].entries().empty()) refuse(added.where_key("values"), "it lists none; add one under 'values'");

  Entries values = declared["values"].entries();
  for (const Entry& value : added["values"].entries()) {
    if (declared["values"][value.key].exists())
      refuse(value.where, fmt::format("that has '{}' already; choose another name", value.key));
    values.push_back(value);
  }
  return yaml::set_path(overlay, {"spec", "profile", "values"},
                        Value::map(std::move(values), declared["values"].where()))
      .with("apiVersion", patch["apiVersion"].or_else(Value("", patch.where())));
}

}  // namespace aicr::tree
