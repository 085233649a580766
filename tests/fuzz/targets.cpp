#include "tests/fuzz/targets.h"

#include <map>
#include <stdexcept>

#include "harness/checks/gpu_host/smi.h"
#include "harness/checks/nccl/reader.h"
#include "harness/recipe/bundle/options.h"
#include "harness/recipe/constraint/snapshot.h"
#include "harness/support/gotemplate/template.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/writer.h"

namespace aicr::test {
namespace {

void require_round_trip(const Value& value) {
  const std::string text = yaml::to_yaml(value);
  Value again;
  try {
    again = yaml::read_text(text);
  } catch (const Error& error) {
    throw std::logic_error(fmt::format("cannot read back ({}):\n{}", error.what(), text));
  }
  if (again != value) throw std::logic_error("reads back as another value:\n" + text);
}

void fuzz_yaml(std::string_view input) {
  for (const Value& document : yaml::read_documents(make_source("fuzz", std::string(input)))) {
    require_round_trip(Value::map({{"document", document}}));
    yaml::to_json(document);
  }
}

void fuzz_yaml_string(std::string_view input) {
  if (first_invalid_utf8(input) == std::string_view::npos)
    require_round_trip(Value::map({{std::string(input), Value::list({input})}}));
}

void fuzz_template(std::string_view input) {
  static const Value values =
      yaml::read_text("{s: text, n: 3, f: 1.5, z: null, t: 2024-01-02, l: [a, 1, []], m: {a: {b: true}}}");
  gotemplate::Template(make_source("fuzz", std::string(input))).render(values);
}

// Three lines: a name, an expression and a reading.
void fuzz_constraint(std::string_view input) {
  const Strings lines = split(std::string(input) + "\n\n", '\n');
  const Value data = Value::map({{"version", lines[2]}});
  const Value subtype =
      Value::map({{"subtype", "server"}, {"data", data}, {"items", Value::list({Value::map({{"data", data}})})}});
  const Value snapshot = Value::map(
      {{"measurements", Value::list({Value::map({{"type", "K8s"}, {"subtypes", Value::list({subtype})}})})}});
  for (const auto grammar : {constraint::Grammar::single, constraint::Grammar::compound})
    constraint::evaluate(snapshot, lines[0], lines[1], grammar);
}

// A flag's name and its argument on each line.
void fuzz_flags(std::string_view input) {
  Entries flags;
  for (const std::string& line : split_lines(input)) {
    const std::size_t blank = line.find(' ');
    if (blank != std::string::npos && !line.starts_with("set-file"))
      flags.push_back({line.substr(0, blank), line.substr(blank + 1)});
  }
  bundle::settings_for(bundle::parse_options(Value::map(std::move(flags))), {"gpu", "alias"});
}

std::map<std::string, void (*)(std::string_view)>& targets() {
  static std::map<std::string, void (*)(std::string_view)> all{
      {"constraint", fuzz_constraint},
      {"flags", fuzz_flags},
      {"nccl", [](std::string_view input) { nccl::read_log_text(input, "fuzz"); }},
      {"nvidia-smi", [](std::string_view input) { gpu_host::read_smi(input); }},
      {"settings", [](std::string_view input) { yaml::read_settings(make_source("fuzz", std::string(input))); }},
      {"template", fuzz_template},
      {"yaml", fuzz_yaml},
      {"yaml-string", fuzz_yaml_string}};
  return all;
}

}  // namespace

FuzzTarget::FuzzTarget(const std::string& name, void (*run)(std::string_view)) { targets().emplace(name, run); }

Strings fuzz_target_names() {
  Strings names;
  for (const auto& named : targets()) names.push_back(named.first);
  return names;
}

Strings fuzz_parts(std::string_view input, std::size_t count) {
  Strings parts = split(input, '\f');
  parts.resize(count);
  return parts;
}

void read_or_refuse(const std::function<void()>& read) {
  try {
    read();
  } catch (const Error&) {
    // A refusal.
  }
}

void run_fuzz_target(const std::string& name, std::string_view input) {
  read_or_refuse([&] { targets().at(name)(input); });
}

}  // namespace aicr::test
