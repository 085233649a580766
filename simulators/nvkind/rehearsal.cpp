#include "simulators/nvkind/rehearsal.h"

#include "harness/support/yaml/json.h"
#include "harness/support/yaml/reader.h"

namespace aicr::nvkind {
namespace {

std::string rehearsed_answer(std::string_view question) {
  static const Value answers = yaml::read_builtin("simulators/nvkind/data/rehearsal.yaml");
  for (const Value& entry : answers.items()) {
    if (!glob_matches(entry["to"].text(), question)) continue;
    return entry["answer"].is_string() ? entry["answer"].text() : yaml::to_json(entry["answer"]);
  }
  return "";
}

std::string listing_of(const std::vector<Release>& releases) {
  Values listed;
  for (const Release& release : releases)
    listed.push_back(Value::map({{"name", release.name}, {"namespace", release.target_namespace}}));
  return yaml::to_json(Value::list(std::move(listed)));
}

}  // namespace

process::Result Rehearsal::run(const process::Command& command, bool) {
  const Commands known(plan_);
  const std::string& text = commands_.emplace_back(command.str());
  if (text == known.deploy().str()) is_deployed_ = true;
  if (text.starts_with("helm uninstall")) is_deployed_ = false;
  process::Result result;
  result.status = 0;
  result.out =
      is_deployed_ && text == known.list_releases().str() ? listing_of(plan_.releases) : rehearsed_answer(text);
  if (text == known.own_releases().str()) {
    for (const Release& release : plan_.releases) result.out += release.target_namespace + " " + release.name + "\n";
  }
  return result;
}

std::string Rehearsal::read(const fs::path& path) const { return rehearsed_answer(path.native()); }

}  // namespace aicr::nvkind
