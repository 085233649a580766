#include "harness/recipe/engine/staging.h"

#include <algorithm>

#include "harness/recipe/tree/profile_patch.h"
#include "harness/recipe/tree/rules.h"
#include "harness/support/base/hash.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/writer.h"

namespace aicr::engine {
namespace {

using StagedFiles = std::map<std::string, std::string>;

// The registry and the validator catalog of a layer extend the tree's, entry by entry.
std::string merged_text(const tree::Tree& tree, const std::vector<tree::TreeFile>& versions) {
  const Value& first = tree.read_data(versions.front()).content;
  const char* key = first["components"].exists() ? "components" : "validators";
  const Value& added = tree.read_data(versions.back()).content[key];
  Values entries;
  for (const Value& entry : first[key].items())
    entries.push_back(yaml::find_named(added, entry["name"].text()).or_else(entry));
  for (const Value& entry : added.items()) {
    if (!yaml::find_named(first[key], entry["name"].text()).exists()) entries.push_back(entry);
  }
  return yaml::to_yaml(first.with(key, Value::list(std::move(entries))));
}

// aicr would add a layer's profile values to the overlay that it was built with, and not to the tree's.
Value staged_patch(const tree::Tree& tree, const tree::TreeFile& file) {
  try {
    Findings unknown;
    const Value& version = tree.read_data(tree.versions_of("registry.yaml").front()).content["apiVersion"];
    return tree::select_rules(version, {}, unknown).follows("profile-patches") ? tree::patched_overlay(tree, file)
                                                                               : Value();
  } catch (const Error&) {
    return {};  // Loading the tree reports it.
  }
}

std::string staged_text(const tree::Tree& tree, const tree::TreeFile& file) {
  const std::vector<tree::TreeFile> versions = tree.versions_of(file.name);
  if (versions.size() > 1 && has({"registry.yaml", "validators/catalog.yaml"}, file.name))
    return merged_text(tree, versions);
  if (const Value patched = versions.size() > 1 ? staged_patch(tree, file) : Value(); patched.exists())
    return yaml::to_yaml(patched);
  if (fs::is_symlink(file.path)) tree.read(file);  // Refuses a link that leads out of the tree.
  return read_file(file.path);
}

// What the tree's layers would take from a built-in file without naming it: mixins, and a component's base values.
Strings implied_files(const tree::Tree& tree) {
  Strings files;
  for (const tree::TreeFile& file : tree.files()) {
    if (!file.visible || !file.is_among_layers()) continue;
    try {
      const Value& spec = tree.read_data(file).content["spec"];
      for (const Value& mixin : spec["mixins"].items()) add_once(files, "mixins/" + mixin.text() + ".yaml");
      for (const Value& ref : spec["componentRefs"].items()) {
        if (ref["valuesFile"].exists()) add_once(files, "components/" + ref["name"].text() + "/values.yaml");
      }
    } catch (const Error&) {
      continue;  // aicr refuses a file that does not parse.
    }
  }
  return files;
}

// For a program whose files cannot be read. No overlays if it cannot list them; one that then applies is reported.
Strings likely_built_in_files(const tree::Tree& tree, const Program& program) {
  const std::string listed = program.try_out({"recipe", "list", "--format", "json"});
  Strings files = implied_files(tree);
  if (!trim(listed).starts_with('[')) return files;
  try {
    const Value overlays = yaml::read_json(listed);
    for (const Value& overlay : overlays.items()) files.push_back("overlays/" + overlay["name"].text() + ".yaml");
  } catch (const Error&) {
    program.give_up("recipe list", "printed no JSON");
  }
  return files;
}

// A built-in file that the tree lacks would still apply, so an empty one takes its path.
void mask_removed(const tree::Tree& tree, const Strings& built_in, StagedFiles& files) {
  for (const std::string& name : built_in) {
    if (!stays_inside(name) || tree.find(name) != nullptr) continue;
    const bool is_mixin = name.starts_with("mixins/");
    files[name] = glob_matches("components/*/values*.yaml", name) ? "{}\n" : "";
    if (!is_mixin && !name.starts_with("overlays/")) continue;
    const Value& registry = tree.read_data(tree.versions_of("registry.yaml").front()).content;
    const Value metadata = Value::map({{"name", "removed-" + fs::path(name).stem().string()}});
    files[name] = yaml::to_yaml(Value::map({{"apiVersion", registry["apiVersion"]},
                                            {"kind", is_mixin ? "RecipeMixin" : "RecipeMetadata"},
                                            {"metadata", metadata},
                                            {"spec", Value::map({})}}));
  }
}

// So would the built-in entry of a component that a layer still names, and the tree's registry no longer has.
void mask_unregistered(const tree::Tree& tree, StagedFiles& files) {
  if (!files.contains("registry.yaml")) return;
  try {
    const Value registry = yaml::read_text(files.at("registry.yaml"));
    Values entries = registry["components"].items();
    for (const tree::TreeFile& file : tree.files()) {
      if (!file.visible || !file.is_among_layers()) continue;
      for (const Value& ref : tree.read_data(file).content["spec"]["componentRefs"].items()) {
        const auto is_it = [&](const Value& entry) { return entry["name"] == ref["name"]; };
        if (ref["name"].exists() && std::ranges::none_of(entries, is_it))
          entries.push_back(Value::map({{"name", ref["name"]}, {"displayName", ref["name"]}}));
      }
    }
    if (entries.size() > registry["components"].size())
      files["registry.yaml"] = yaml::to_yaml(registry.with("components", Value::list(std::move(entries))));
  } catch (const Error&) {
    return;  // aicr refuses a file that does not parse.
  }
}

// aicr reads, and copies into each bundle, all of --data. So only what differs goes there.
void reduce_to_layer(const tree::Tree& tree, const Program& program, StagedFiles& files) {
  const Value built_in = program.built_in_tree();
  std::erase_if(files, [&](const auto& file) { return built_in[file.first].text() == sha256_hex(file.second); });
  mask_removed(tree, built_in.size() > 0 ? built_in.keys() : likely_built_in_files(tree, program), files);
  mask_unregistered(tree, files);
  if (files.empty() || files.contains("registry.yaml")) return;
  const Value& registry = tree.read_data(*tree.find("registry.yaml")).content;
  files["registry.yaml"] = yaml::to_yaml(registry.with("components", Value::list({})));
}

}  // namespace

Strings stage_tree(const tree::Tree& tree, const Program& program, std::string_view help, const fs::path& folder) {
  StagedFiles files;
  for (const tree::TreeFile& file : tree.files()) {
    if (file.visible) files[file.name] = staged_text(tree, file);
  }
  Strings flags{"--data", folder};
  if (contains(help, "--external-only")) {
    flags.emplace_back("--external-only");
  } else {
    reduce_to_layer(tree, program, files);
  }
  if (files.empty()) return {};
  FileTransaction transaction;
  for (const auto& [name, text] : files) transaction.write(folder / name, text);
  transaction.commit();
  return flags;
}

}  // namespace aicr::engine
