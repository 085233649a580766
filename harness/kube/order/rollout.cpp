#include "harness/kube/order/rollout.h"

#include <algorithm>

#include "harness/support/base/wording.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/writer.h"

namespace aicr::order {

const Value& facts() {
  static const Value content = yaml::read_builtin("harness/kube/order/data/facts.yaml");
  return content;
}

void not_understood(std::string_view file, std::string_view problem) {
  throw Error(Error::Kind::could_not_run,
              {{.code = "order-unreadable",
                .message = fmt::format("the order of releases is unknown, since {} {}", file, problem),
                .subject = std::string(file),
                .advice = "check that the bundle installs, and use a harness that knows this aicr's layout"}});
}

std::string chart_address(std::string_view repository, std::string_view chart) {
  for (const char* scheme : {"oci://", "https://", "http://"}) repository = without_prefix(repository, scheme);
  return fmt::format("{}{}{}", without_suffix(repository, "/"), chart.empty() ? "" : "/", after_last(chart, '/'));
}

std::string planned_address(const bundle::Component& component) {
  return chart_address(component.ref["source"].text(), resolve::chart_of(component.ref).text());
}

Strings settings_behind(const Rollout& rollout) {
  Strings settings;
  for (const Entry& setting : facts()["restsOn"].entries()) {
    if (glob_matches(setting.key, rollout.deployer().name) && rollout.waves().size() > 1)
      settings.push_back(setting.value.text());
  }
  return settings;
}

void write_local_chart(const Step& step, const fs::path& folder) {
  write_file(folder / "Chart.yaml", yaml::to_yaml(step.local_chart));
  for (const bundle::File& file : step.templates) {
    const std::string_view inside = without_prefix(file.path, step.folder + "/");
    if (!stays_inside(inside)) not_understood(file.path, "lies outside its chart");
    write_file(folder / inside, file.text());
  }
}

Rollout::Rollout(bundle::Deployer deployer, std::vector<Step> steps, std::vector<const bundle::Release*> omitted)
    : deployer_(std::move(deployer)),
      steps_(std::move(steps)),
      omitted_(std::move(omitted)),
      earlier_(steps_.size(), boost::dynamic_bitset<>(steps_.size())),
      depths_(steps_.size()) {
  std::vector<bool> placed(steps_.size());
  for (bool progressed = true; progressed;) {
    progressed = false;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const std::vector<std::size_t>& awaited = steps_[i].after;
      if (placed[i] || !std::all_of(awaited.begin(), awaited.end(), [&](std::size_t each) { return placed[each]; }))
        continue;
      for (const std::size_t first : awaited) {
        depths_[i] = std::max(depths_[i], depths_[first] + 1);
        earlier_[i] |= earlier_[first];
        earlier_[i].set(first);
      }
      placed[i] = true;
      progressed = true;
    }
  }
  Strings stuck;
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    if (!placed[i]) stuck.push_back(steps_[i].name());
  }
  if (!stuck.empty())
    not_understood(fmt::format("the {} bundle", deployer_.name), "has a circle of waits among " + some_of(stuck));
}

std::vector<Strings> Rollout::waves() const {
  std::vector<Strings> names;
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    names.resize(std::max(names.size(), depths_[i] + 1));
    names[depths_[i]].push_back(steps_[i].name());
  }
  return names;
}

std::vector<std::size_t> Rollout::least_favourable_order(const std::vector<std::size_t>& hurried) const {
  std::vector<std::size_t> sequence;
  std::vector<bool> taken(steps_.size());
  const std::function<void(std::size_t)> take = [&](std::size_t step) {
    if (taken[step]) return;
    taken[step] = true;
    for (std::size_t other = steps_.size(); other-- > 0;) {
      if (precedes(other, step)) take(other);
    }
    sequence.push_back(step);
  };
  for (const std::size_t step : hurried) take(step);
  for (std::size_t step = steps_.size(); step-- > 0;) take(step);
  return sequence;
}

}  // namespace aicr::order
