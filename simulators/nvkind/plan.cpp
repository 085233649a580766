#include "simulators/nvkind/plan.h"

#include "harness/checks/gpu_host/ctrf.h"
#include "harness/checks/nccl/compare.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/reader.h"

namespace aicr::nvkind {
namespace {

std::chrono::seconds parse_deadline(const Value& written) {
  const std::string_view text = written.text();
  const std::int64_t count = parse_integer(text.substr(0, text.size() - 1)).value_or(0);
  if (count > 0 && count < 1'000'000) {
    if (text.ends_with('s')) return std::chrono::seconds(count);
    if (text.ends_with('m')) return std::chrono::minutes(count);
    if (text.ends_with('h')) return std::chrono::hours(count);
  }
  fail("bad-deadline", written.where(), fmt::format("'{}' is not a deadline; write one such as 90s, 20m or 2h", text));
}

double percent_of(const Value& written, double fallback) {
  if (!written.exists()) return fallback;
  if (written.as_real() >= 0 && written.as_real() < 100) return written.as_real();
  fail("bad-percent", written.where(), fmt::format("{} is not a percentage; give one from 0 to 99", written.text()));
}

nccl::Requirement nccl_requirement(const Value& written, double tolerance) {
  nccl::Requirement requirement;
  if (written["constraint"].exists()) requirement.threshold = nccl::parse_threshold(written["constraint"], tolerance);
  const Value& size = written["maxSize"];
  if (nccl::parse_size(size.text()).value_or(0) < requirement.least_size)
    fail("bad-size", size.where(),
         fmt::format("a sweep up to '{}' cannot measure bandwidth; give 1G or more", size.text()));
  return requirement;
}

fs::path config_template(const Value& written) {
  if (!written.exists()) return {};
  const fs::path path = fs::absolute(fs::path(written.where().file()).parent_path() / written.text());
  if (!is_file(path))
    fail("missing-file", written.where(),
         fmt::format("there is no file {}; name one beside the scenario", path.string()));
  return path.lexically_normal();
}

// aicr runs in another folder than the scenario's.
std::string flag_argument(const Value& written) {
  if (!written.is_scalar())
    fail("bad-scenario", written.where(),
         "this is no argument of a flag; give a word, a number, true, or a list of them");
  const fs::path file = fs::path(written.where().file()).parent_path() / written.text();
  return is_file(file) ? fs::absolute(file).lexically_normal().native() : written.text();
}

Strings validate_flags(const Value& written) {
  for (const Entry& flag : written.entries()) {
    if (flag.key.empty() || !is_letter(flag.key.front()) || contains(flag.key, "="))
      fail("bad-scenario", flag.where, fmt::format("'{}' is no flag's name; write it without dashes", flag.key));
    if (has(validator_facts()["ownFlags"].item_texts(), flag.key))
      fail("bad-scenario", flag.where,
           fmt::format("the run itself decides --{} of `aicr validate`; drop it{}", flag.key,
                       flag.key == "image" ? ", and use validate.images" : ""));
  }
  const Value flags = yaml::merge(validator_facts()["flags"], written.or_else(Value::map({})), yaml::Nulls::kept);
  Strings arguments;
  for (const Entry& flag : flags.entries()) {
    for (const Value& argument : flag.value.is_list() ? flag.value.items() : Values{flag.value})
      arguments.push_back(fmt::format("--{}={}", flag.key, flag_argument(argument)));
  }
  return arguments;
}

std::string agent_base_in(const fs::path& checkout) {
  const fs::path file = checkout / validator_facts()["settings"].text();
  std::string image;
  if (!is_file(file)) return image;
  yaml::walk(yaml::read_document(read_source(file)), [&](const yaml::Path& path, const Value& value) {
    if (!path.empty() && path.back() == validator_facts()["agentBase"].text()) image = value.text();
  });
  return image;
}

}  // namespace

const Value& validator_facts() {
  static const Value content = yaml::read_builtin("simulators/nvkind/data/validators.yaml");
  return content;
}

ValidatorSources validator_sources(const tree::Tree& tree, const Value& validation) {
  ValidatorSources sources;
  for (const std::string& check : gpu_host::listed_checks(validation)) {
    Value image;
    // A layer's entry replaces the tree's.
    for (const tree::TreeFile& file : tree.versions_of("validators/catalog.yaml"))
      image = yaml::find_named(tree.read_data(file).content["validators"], check)["image"].or_else(image);
    if (image.exists()) add_once(sources.images, image.text());
  }
  const fs::path checkout = fs::absolute(tree.paths().checkout()).lexically_normal();
  if (is_file(checkout / "go.mod") && is_folder(checkout / validator_facts()["sources"].text())) {
    sources.checkout = checkout;
    sources.agent_base = agent_base_in(checkout);
  }
  return sources;
}

const Value& tool_facts() {
  static const Value content = yaml::read_builtin("simulators/nvkind/data/tools.yaml");
  return content;
}

const Value& cluster_facts() {
  static const Value content = yaml::read_builtin("simulators/nvkind/data/cluster.yaml");
  return content;
}

Settings settings_of(const scenario::Scenario& scenario) {
  const Value defaults = yaml::read_builtin("simulators/nvkind/data/defaults.yaml");
  const Value spec = yaml::merge(defaults, scenario.spec, yaml::Nulls::kept);
  const Value& expect = spec["expect"];
  const double tolerance = percent_of(spec["nccl"]["tolerancePercent"], nccl::default_tolerance_percent());
  Settings settings{spec,
                    {expect["driver"], expect["previousDriver"], expect["cuda"], expect["model"], expect["gpus"]},
                    config_template(spec["configTemplate"]),
                    nccl_requirement(spec["nccl"], tolerance),
                    tolerance,
                    percent_of(spec["nccl"]["maxDropPercent"], nccl::default_drop_percent),
                    {},
                    validate_flags(spec["validate"]["flags"])};
  gpu_host::require_sound(settings.expected);
  if (expect["gpus"].as_integer() < 1) fail("bad-count", expect["gpus"].where(), "a run needs a GPU; give 1 or more");
  const Strings stages = defaults["deadlines"].keys();
  for (const Entry& deadline : spec["deadlines"].entries()) {
    if (!has(stages, deadline.key))
      fail("unknown-field", deadline.value.where(),
           fmt::format("there is no stage '{}'; {}", deadline.key, suggest(deadline.key, stages)));
    settings.deadlines[deadline.key] = parse_deadline(deadline.value);
  }
  return settings;
}

}  // namespace aicr::nvkind
