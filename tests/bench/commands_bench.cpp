// Each command that needs no cluster, GPU or network, as a whole process and in each of its formats. In its usual
// format it also runs on a tree of ten times the size, to show that cost grows no faster than the work.
#include "harness/support/base/memo.h"
#include "harness/support/yaml/merge.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/writer.h"
#include "tests/bench/whole_process.h"
#include "tests/helpers/nccl_log.h"

namespace aicr::test {
namespace {

// A copy of the tree that is measured, with goldens. Its last commit changes one value, and old/ is the tree before
// that.
class GrownTree {
 public:
  explicit GrownTree(std::int64_t copies) {
    share_tools_with(cache());
    link_stand_ins(root());
    fs::remove_all(project_.path("recipes"));
    // File by file, since the tree may be read-only.
    const tree::Catalog catalog = tree::load_catalog(bench_tree());
    for (const tree::TreeFile& file : catalog.tree->files())
      project_.write("recipes/" + file.name, read_file(file.path));
    if (const std::string policy = environment_variable("AICR_BENCH_POLICY"); !policy.empty())
      project_.write("aicr-harness.yaml", read_file(policy));
    for (std::int64_t copy = 1; copy < copies; ++copy) add_copy(catalog, copy);
    fs::copy(project_.path("recipes"), project_.path("old"), fs::copy_options::recursive);
    project_.commit("The base");

    const std::string values = "recipes/components/gpu-operator/values.yaml";
    project_.write(values, project_.read(values) + "\nbenchmark: changed\n");
    project_.write("nccl.log", NcclLog{}.text());
    project_.write("versions.sh", "PAUSE_VERSION=3.11\n");
    prepare({"golden", "update"});
    project_.commit("One value");
  }

  fs::path root() const { return project_.root(); }
  fs::path cache() const { return cache_.path(); }

  // Fills the cache, once for each command line.
  void prepare(const Strings& arguments) const {
    prepared_.get(join(arguments, " "), [&] {
      return process::run({harness_binary(), arguments, {{"AICR_HARNESS_CACHE", cache()}, {"AICR_BIN", ""}}, root()});
    });
  }

 private:
  // Each copy has services, overlays and components of its own, so queries and distinct recipes grow too.
  void add_copy(const tree::Catalog& catalog, std::int64_t copy) const {
    const auto renamed = [&](const Value& name) { return Value(fmt::format("{}-{}", name.text(), copy)); };
    const Value registry = yaml::read_document(read_source(project_.path("recipes/registry.yaml")));
    Values components = registry["components"].items();
    std::size_t count = 0;
    for (const tree::Layer& overlay : catalog.overlays) {
      if (!overlay.criteria.sets(tree::service)) continue;
      Value spec = yaml::set_path(overlay.spec(), {"criteria", "service"}, renamed(overlay.criteria[tree::service]));
      const tree::Layer* parent = catalog.overlay(spec["base"].text());
      if (parent != nullptr && parent->criteria.sets(tree::service)) spec = spec.with("base", renamed(spec["base"]));
      const std::string component = fmt::format("addon-{}-{}", copy, count % catalog.registry.size());
      if (count++ < catalog.registry.size())
        components.push_back(
            Value::map({{"name", component}, {"helm", Value::map({{"defaultNamespace", component}})}}));
      Values refs = spec["componentRefs"].items();
      refs.push_back(write_component(component));
      const Value document = overlay.document.with("metadata", Value::map({{"name", renamed(overlay.name)}}))
                                 .with("spec", spec.with("componentRefs", Value::list(refs)));
      project_.write(fmt::format("recipes/overlays/{}.yaml", renamed(overlay.name).text()), yaml::to_yaml(document));
    }
    project_.write("recipes/registry.yaml", yaml::to_yaml(registry.with("components", Value::list(components))));
  }

  // Returns its ref.
  Value write_component(const std::string& name) const {
    const std::string manifest = fmt::format("components/{}/manifests/settings.yaml", name);
    project_.write("recipes/" + manifest,
                   fmt::format("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {}\n", name));
    return Value::map({{"name", name}, {"manifestFiles", Value::strings({manifest})}});
  }

  Project project_;
  TemporaryFolder cache_;
  mutable Memo<std::string, process::Result> prepared_;
};

struct TimedCommand {
  enum class Kind {
    grows,  // It is timed on both trees.
    slow,   // Likewise, but only in a full run. Else once, in its usual format.
    fixed,  // The tree's size says nothing of it.
  };

  std::string name;
  std::string line;     // QUERY, CHARTS and FIXTURES stand for more.
  std::string formats;  // The first is the usual one.
  Kind kind = Kind::grows;
};

std::vector<TimedCommand> timed_commands() {
  using enum TimedCommand::Kind;
  const std::string of_checks = "text json markdown junit sarif github";
  std::vector<TimedCommand> commands{
      {"recipe", "recipe QUERY", "yaml json table"},
      {"query", "query --selector components.gpu-operator.values QUERY", "yaml json table"},
      {"explain", "explain QUERY", "text json"},
      {"explain_value", "explain gpu-operator driver.enabled QUERY", "text json"},
      {"matrix", "matrix", "text json"},
      {"bundle", "bundle --recipe recipes/overlays/h100-eks-training.yaml --output bundle", "text json"},
      {"lint", "lint", of_checks},
      {"golden_check", "golden check", of_checks, slow},
      {"golden_update", "golden update", "text json", slow},
      {"golden_review", "golden review", "text", slow},
      {"diff_revision", "diff HEAD~1", of_checks, slow},
      {"diff_folders", "diff old recipes", "text", slow},
      {"pins_audit", "pins audit", of_checks},
      {"pins_bump", "pins bump gpu-operator v99.0.1 --dry-run", "text json markdown"},
      {"pins_dedupe", "pins dedupe --dry-run", "text json"},
      {"pins_plan", "pins plan --index FIXTURES/releases/index.yaml", "markdown text json"},
      {"images_list", "images list", "text json"},
      {"images_sync", "images sync versions.sh recipes --check", of_checks},
      {"catalog", "catalog", "text json markdown"},
      {"catalog_check", "catalog --check", of_checks},
      {"kwok_list", "kwok list", "text json"},
      {"page", "qualify CHARTS", "html"},
      {"qualify", "qualify CHARTS", of_checks, slow},
      {"check", "check HEAD CHARTS", of_checks, slow},
      {"charts_check", "charts check CHARTS", of_checks, slow},
      {"gpu_smi", "gpu smi FIXTURES/fuzz/nvidia-smi/xml", of_checks, fixed},
      {"nccl_read", "nccl read nccl.log", "text json", fixed},
      {"nccl_check", "nccl check nccl.log --constraint >=300", of_checks, fixed},
      {"reference", "reference", "markdown man bash zsh", fixed}};
  // One stand-in stands for every version.
  if (const std::string version = environment_variable("AICR_BENCH_BUMP"); !version.empty())
    commands.push_back({"charts_upgrade", "charts upgrade gpu-operator " + version + " CHARTS", of_checks, slow});
  return commands;
}

Strings arguments_of(const std::string& line) {
  Strings arguments;
  for (const std::string& word : split_words(line)) {
    if (word == "QUERY") {
      append(arguments, {"--service", "eks", "--accelerator", "h100", "--intent", "training"});
    } else if (word == "CHARTS") {
      append(arguments, {"--charts", bench_charts()});
    } else {
      arguments.push_back(replace_all(word, "FIXTURES", (source_root() / "fixtures").native()));
    }
  }
  return arguments;
}

void time_command(benchmark::State& state, const std::string& line, const std::string& format) {
  static Memo<std::int64_t, std::unique_ptr<GrownTree>> trees;
  const GrownTree& tree = *trees.get(state.range(0), [&] { return std::make_unique<GrownTree>(state.range(0)); });
  Strings arguments = arguments_of(line);
  if (contains(line, "CHARTS")) tree.prepare(arguments);
  append(arguments, {"--format", format});
  time_program(state, tree.root(), arguments, tree.cache());
}

[[maybe_unused]] const bool commands_are_registered = [] {
  for (const TimedCommand& command : timed_commands()) {
    const bool is_cut_short = command.kind == TimedCommand::Kind::slow && !runs_in_full();
    const bool grows = command.kind != TimedCommand::Kind::fixed && !is_cut_short;
    Strings formats = split_words(command.formats);
    if (is_cut_short) formats.resize(1);
    for (const std::string& format : formats) {
      const std::string name = fmt::format("command/{}/{}", command.name, format);
      auto* registered = benchmark::RegisterBenchmark(name.c_str(), time_command, command.line, format);
      registered->ArgName("copies")->Arg(1)->Unit(benchmark::kMillisecond)->UseRealTime();
      if (grows && format == formats.front()) registered->Arg(10);
    }
  }
  return true;
}();

}  // namespace
}  // namespace aicr::test
