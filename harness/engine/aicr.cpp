#include "harness/engine/aicr.h"

#include <set>

#include "harness/base/wording.h"
#include "harness/bundle/read.h"
#include "harness/process/interrupt.h"
#include "harness/process/process.h"
#include "harness/yaml/json.h"
#include "harness/yaml/reader.h"
#include "harness/yaml/writer.h"

namespace aicr::engine {
namespace {

// aicr's exit statuses. Some faults of a tree or a value come out as the last two.
constexpr int invalid_input = 2;
constexpr int not_found = 3;
constexpr int internal_error = 8;

// aicr logs its steps too; the error is its last line.
std::string error_in(const process::Result& result) {
  const std::string last = std::string(after_last(trim(result.err), '\n'));
  const std::size_t start = last.find("error=");
  if (start == std::string::npos) return last.empty() ? result.failure() : last;
  return last.substr(start + 6, last.rfind(" exitCode=") - start - 6);
}

// The registry and the validator catalog of a layer extend the tree's, entry by entry.
std::string merged_text(const catalog::Tree& tree, const std::vector<catalog::TreeFile>& versions) {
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

class Aicr final : public catalog::Engine {
 public:
  Aicr(fs::path program, const catalog::Catalog& catalog, TreeSource source)
      : program_(std::move(program)),
        tree_(catalog.tree),
        source_(source),
        layer_version_(catalog.base.document["apiVersion"]) {
    if (catalog.base.spec()["profile"].exists()) layer_version_ = catalog.rules.tree_version;
  }

  Answer recipe(const catalog::Criteria& query, const Value& snapshot) const override {
    if (snapshot.exists()) return ask({"recipe"}, query, snapshot);
    return recipes_.get(join(query.to_flags(), " "), [&] { return ask({"recipe"}, query, {}); });
  }

  Answer query(const catalog::Criteria& query, const Value& snapshot) const override {
    return ask({"query", "--selector", "."}, query, snapshot);
  }

  Bundle bundle(const Value& recipe, std::string_view deployer, const Strings& flags) const override {
    const TemporaryFolder scratch(folder_.path());
    const fs::path input = scratch.path() / "recipe.yaml";
    const fs::path output = scratch.path() / "bundle";
    write_file(input, yaml::to_yaml(recipe));
    Strings arguments{"bundle", "--recipe", input, "--output", output, "--deployer", std::string(deployer)};
    append(arguments, flags);
    const process::Result result = run(arguments, {invalid_input, not_found, internal_error});
    if (!result.ok()) return {{}, error_in(result)};
    Bundle made{bundle::read_bundle_files(output), ""};
    if (made.files.empty()) unusable("bundle", "wrote no files");
    return made;
  }

 private:
  [[noreturn]] void unusable(std::string_view command, std::string_view problem) const {
    cannot_run("engine-failed", fmt::format("`{} {}` {}; check that --aicr names a working aicr for this tree",
                                            program_.string(), command, problem));
  }

  // It either succeeds or refuses.
  process::Result run(Strings arguments, const std::set<int>& refusals) const {
    const std::string command = arguments.front();
    if (const fs::path& data = data_folder(); !data.empty()) append(arguments, {"--data", data});
    // Strictness is decided before aicr is asked; to aicr a passed tree is all --data.
    process::Result result = process::run({program_, arguments, {{"AICR_CRITERIA_STRICT", ""}, {"AICR_LOG_JSON", ""}}});
    if (!result.ok() && !refusals.contains(result.status)) unusable(command, "failed: " + error_in(result));
    return result;
  }

  Answer ask(Strings arguments, const catalog::Criteria& query, const Value& snapshot) const {
    const TemporaryFolder scratch(folder_.path());
    append(arguments, query.to_flags());
    if (snapshot.exists()) {
      write_file(scratch.path() / "snapshot.yaml", yaml::to_yaml(snapshot));
      append(arguments, {"--snapshot", scratch.path() / "snapshot.yaml"});
    }
    const process::Result result = run(arguments, {invalid_input});
    if (!result.ok()) return {{}, error_in(result)};
    const std::vector<Location> nowhere(1);
    Values documents;
    try {
      documents = yaml::read_documents(make_source("", result.out), {.line_origins = &nowhere});
    } catch (const Error&) {
      // Reported below, as the program's fault rather than the input's.
    }
    if (documents.size() != 1 || documents.front()["kind"].text() != "RecipeResult")
      unusable(arguments.front(), fmt::format("printed no recipe but '{}'", shorten(trim(result.out), 60)));
    return {documents.front(), ""};
  }

  const fs::path& data_folder() const {
    if (source_ == TreeSource::built_in) return tree_->paths().data;
    return staged_.get(0, [&] { return stage_tree(); });
  }

  // A copy of what aicr would contain if it were built from this tree, under the layer.
  fs::path stage_tree() const {
    fs::path data = folder_.path() / "data";
    for (const catalog::TreeFile& file : tree_->files()) {
      if (!file.visible) continue;
      const std::vector<catalog::TreeFile> versions = tree_->versions_of(file.name);
      const bool merges = versions.size() > 1 && has({"registry.yaml", "validators/catalog.yaml"}, file.name);
      write_file(data / file.name, merges           ? merged_text(*tree_, versions)
                                   : file.from_data ? read_file(file.path)
                                                    : tree_->read(file)->text);
    }
    // A built-in overlay that the tree lacks would still apply, so one that matches nothing takes its path.
    for (const std::string& name : built_in_overlays()) {
      const std::string file = "overlays/" + name + ".yaml";
      if (!is_plain_file_name(name) || tree_->find(file) != nullptr) continue;
      write_file(data / file, yaml::to_yaml(Value::map({{"apiVersion", layer_version_},
                                                        {"kind", "RecipeMetadata"},
                                                        {"metadata", Value::map({{"name", "removed-" + name}})},
                                                        {"spec", Value::map({})}})));
    }
    return data;
  }

  // None if this aicr cannot list them; one that then applies is reported with the recipe.
  Strings built_in_overlays() const {
    const process::Result result = process::run({program_, {"recipe", "list", "--format", "json"}});
    Strings names;
    if (!result.ok() || !trim(result.out).starts_with('[')) return names;
    const Value listed = yaml::read_json(result.out);
    for (const Value& overlay : listed.items()) names.push_back(overlay["name"].text());
    return names;
  }

  process::CleanupOnInterrupt cleanup_;
  TemporaryFolder folder_;
  fs::path program_;
  std::shared_ptr<const catalog::Tree> tree_;
  TreeSource source_;
  Value layer_version_;
  mutable Memo<int, fs::path> staged_;
  mutable Memo<std::string, Answer> recipes_;
};

}  // namespace

std::shared_ptr<const catalog::Engine> make_aicr_engine(const fs::path& program, const catalog::Catalog& catalog,
                                                        TreeSource source) {
  const std::optional<fs::path> found = process::find_program(program);
  if (!found) {
    cannot_run("tool-missing", fmt::format("there is no program '{}'; build aicr from your checkout (go build "
                                           "./cmd/aicr) and name it with --aicr",
                                           program.string()));
  }
  return std::make_shared<const Aicr>(*found, catalog, source);
}

}  // namespace aicr::engine
