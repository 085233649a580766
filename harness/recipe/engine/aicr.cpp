#include "harness/recipe/engine/aicr.h"

#include <algorithm>
#include <atomic>

#include "harness/recipe/bundle/read.h"
#include "harness/recipe/engine/answers.h"
#include "harness/recipe/engine/staging.h"
#include "harness/recipe/engine/traces.h"
#include "harness/support/base/hash.h"
#include "harness/support/base/wording.h"
#include "harness/support/process/run_folder.h"
#include "harness/support/yaml/writer.h"

namespace aicr::engine {
namespace {

// What aicr reads from the file that a flag names is part of the question.
std::string digests_of_files_in(const Strings& flags) {
  std::string digests;
  for (const std::string& flag : flags) {
    const fs::path named(after_last(flag, '='));
    if (is_file(named)) digests += sha256_hex(read_file(named));
  }
  return digests;
}

class Aicr final : public tree::Engine {
 public:
  Aicr(std::shared_ptr<const Program> program, std::shared_ptr<const tree::Tree> tree, TreeSource source)
      : program_(std::move(program)), tree_(std::move(tree)), source_(source) {}

  Answer recipe(const tree::Criteria& query, const Value& snapshot) const override {
    if (snapshot.exists()) return resolve({"recipe"}, query, snapshot);
    return recipes_.get(join(query.to_flags(), " "), [&] { return resolve({"recipe"}, query, {}); });
  }

  Answer query(const tree::Criteria& query, const Value& snapshot) const override {
    return resolve({"query", "--selector", "."}, query, snapshot);
  }

  Bundle bundle(const Value& recipe, std::string_view deployer, const Strings& flags) const override {
    const std::string& digest = recipe_digests_.get(recipe, [&] { return sha256_hex(yaml::to_yaml(recipe)); });
    Strings options{"--deployer", std::string(deployer)};
    append(options, flags);
    if (std::string refusal = refusal_for_missing_file(recipe, true); !refusal.empty()) return {{}, std::move(refusal)};
    const std::string question = question_of(options, digest);
    const std::string traced = question + traces_.of_bundle(recipe);
    if (std::optional<Bundle> known = answers_.find(question + whole_tree())) return std::move(*known);
    if (std::optional<Bundle> known = loads_tree() ? answers_.find(traced) : std::nullopt) return std::move(*known);

    const TemporaryFolder scratch(folder());
    const fs::path input = scratch.path() / "recipe.yaml";
    const fs::path output = scratch.path() / "bundle";
    write_file(input, yaml::to_yaml(recipe));
    Strings arguments{"bundle", "--recipe", input, "--output", output};
    append(arguments, options);
    const Program::Reply reply = run(arguments);
    if (!reply.refusal.empty()) return answers_.keep(question + whole_tree(), {{}, reply.refusal}, reply.lasting);
    const Bundle made{bundle::read_bundle_files(output), ""};
    if (made.files.empty()) program_->give_up("bundle", "wrote no files, and said " + last_words(reply));
    note_that_it_loads_tree();
    return answers_.keep(traced, made, true);
  }

  std::string bundle_help() const override {
    return help_.get(0, [&] {
      return DiskCache::of_raw_output("aicr").get("help " + program_->digest(), [&] {
        return program_->try_out({"bundle", "--help"});
      });
    });
  }

  std::shared_ptr<const Engine> for_tree(const tree::TreePaths& paths) const override {
    return std::make_shared<const Aicr>(program_, std::make_shared<const tree::Tree>(paths), source_);
  }

  std::string digest() const override { return program_->digest(); }
  std::string name() const override { return program_->name(); }

 private:
  static std::string last_words(const Program::Reply& reply) {
    return trim(reply.out).empty() ? "nothing" : fmt::format("'{}'", shorten(trim(reply.out), 200));
  }

  std::string question_of(const Strings& arguments, std::string_view input) const {
    return fmt::format("{} {}\n{}\n{}\n{}\n", program_->digest(), source_ == TreeSource::passed,
                       process::Command{"aicr", arguments}.str(), digests_of_files_in(arguments), input);
  }

  // A refusal does not say what it rests on.
  const std::string& whole_tree() const {
    return basis_.get(0, [&] { return "tree " + tree_->digest(); });
  }

  // An edit anywhere may keep it from loading the tree, so it must have answered once before old answers count.
  bool loads_tree() const {
    if (!has_loaded_tree_ && answers_.find(question_of({}, whole_tree()))) has_loaded_tree_ = true;
    return has_loaded_tree_;
  }

  void note_that_it_loads_tree() const {
    if (!has_loaded_tree_.exchange(true)) answers_.keep(question_of({}, whole_tree()), {{}, "loads"}, true);
  }

  std::string refusal_for_missing_file(const Value& recipe, bool for_bundle) const {
    const std::string file = source_ == TreeSource::passed ? traces_.missing_file(recipe, for_bundle) : "";
    return file.empty() ? "" : fmt::format("the tree has no file {}", file);
  }

  // The latest answer to the question tells which files to look at.
  std::optional<Bundle> known_recipe(const std::string& question) const {
    if (std::optional<Bundle> known = answers_.find(question + whole_tree())) return known;
    const std::optional<Bundle> latest = loads_tree() ? answers_.find(question) : std::nullopt;
    return latest ? answers_.find(question + traces_.of_recipe(answer_in(*latest).document)) : std::nullopt;
  }

  const fs::path& folder() const {
    return folder_.get(0, [] { return std::make_unique<process::RunFolder>(); })->path();
  }

  Program::Reply run(Strings arguments) const {
    append(arguments, tree_flags_.get(0, [&] {
      if (source_ == TreeSource::passed) return stage_tree(*tree_, *program_, bundle_help(), folder() / "data");
      return tree_->paths().data.empty() ? Strings() : Strings{"--data", tree_->paths().data};
    }));
    return program_->run(arguments);
  }

  Answer resolve(Strings arguments, const tree::Criteria& query, const Value& snapshot) const {
    Answer answer = ask(std::move(arguments), query, snapshot);
    const std::string refusal = refusal_for_missing_file(answer.document, false);
    return refusal.empty() ? answer : Answer{{}, refusal};
  }

  Answer ask(Strings arguments, const tree::Criteria& query, const Value& snapshot) const {
    append(arguments, query.to_flags());
    const std::string snapshot_text = snapshot.exists() ? yaml::to_yaml(snapshot) : "";
    const std::string question = question_of(arguments, snapshot_text + traces_.of_choice(query));
    if (const std::optional<Bundle> known = known_recipe(question)) return answer_in(*known);

    std::optional<TemporaryFolder> scratch;
    if (snapshot.exists()) {
      const fs::path file = scratch.emplace(folder()).path() / "snapshot.yaml";
      write_file(file, snapshot_text);
      append(arguments, {"--snapshot", file});
    }
    const Program::Reply reply = run(arguments);
    Bundle printed{{}, reply.refusal};
    if (reply.refusal.empty())
      printed.files.push_back({"recipe.yaml", std::make_shared<const tree::ReadyText>("", reply.out)});
    Answer answer = answer_in(answers_.keep(question, printed, false));
    if (answer.refusal.empty() && !answer.document.exists())
      program_->give_up(arguments.front(), "printed no recipe but " + last_words(reply));
    const std::string trace = traces_.of_recipe(answer.document);
    for (const std::string& key : trace.empty() ? Strings{whole_tree()} : Strings{trace, ""})
      answers_.keep(question + key, printed, reply.lasting);
    if (answer.refusal.empty()) note_that_it_loads_tree();
    return answer;
  }

  // Has neither a document nor a refusal if the program printed rubbish.
  static Answer answer_in(const Bundle& printed) {
    if (!printed.refusal.empty()) return {{}, printed.refusal};
    try {
      const Values& documents = printed.files.at(0).content->documents();
      if (documents.size() != 1 || documents[0]["kind"].text() != "RecipeResult") return {};
      const bool has_components = documents[0]["componentRefs"].is_list() || documents[0]["components"].is_map();
      return {has_components ? documents[0] : Value(), ""};
    } catch (const Error&) {
      return {};
    }
  }

  std::shared_ptr<const Program> program_;
  std::shared_ptr<const tree::Tree> tree_;
  TreeSource source_;
  Traces traces_{*tree_};
  AnswerStore answers_;
  mutable std::atomic<bool> has_loaded_tree_ = false;
  mutable Memo<int, std::unique_ptr<process::RunFolder>> folder_;
  mutable Memo<int, Strings> tree_flags_;
  mutable Memo<int, std::string> basis_;
  mutable Memo<int, std::string> help_;
  mutable Memo<std::string, Answer> recipes_;
  mutable Memo<Value, std::string, yaml::DataHash> recipe_digests_;
};

}  // namespace

std::shared_ptr<const tree::Engine> make_aicr_engine(std::shared_ptr<const Program> program,
                                                     std::shared_ptr<const tree::Tree> tree, TreeSource source) {
  return std::make_shared<const Aicr>(std::move(program), std::move(tree), source);
}

}  // namespace aicr::engine
