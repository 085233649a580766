#include "harness/checks/charts/render_comparison.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <thread>

#include "harness/support/yaml/merge.h"

namespace aicr::charts {
namespace {

// Another value of the same shape. The marker, which can be looked for in a render, is in it unless it is a flag.
Value altered(const Value& value, std::size_t serial, std::string& marker) {
  if (value.kind() == yaml::Kind::boolean) return Value::boolean(!value.is_true());
  if (value.is_number()) {
    // Helm prints a million and more with an exponent.
    Value number = Value::count(731'017 + serial);
    marker = number.text();
    return number;
  }
  if (!value.entries().empty())
    return value.with(value.entries().front().key, altered(value.entries().front().value, serial, marker));
  if (!value.items().empty()) {
    Values items = value.items();
    items.front() = altered(items.front(), serial, marker);
    return Value::list(std::move(items));
  }
  marker = fmt::format("aicrprobe{}x", serial);
  if (value.is_map()) return Value::map({{marker, marker}});
  return value.is_list() ? Value::strings({marker}) : Value(marker);
}

Value with_altered(Value values, const Paths& keys, Strings& markers) {
  markers.resize(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i)
    values = yaml::set_path(values, keys[i], altered(yaml::get_path(values, keys[i]), i, markers[i]));
  return values;
}

}  // namespace

bool reads_the_clock(const helm::Content& chart) {
  static const RE2 now(R"(\{\{[^}"]*("[^"]*"[^}"]*)*\bnow\b)", RE2::Latin1);
  return std::any_of(chart.templates.begin(), chart.templates.end(),
                     [](const helm::TemplateFile& file) { return RE2::PartialMatch(file.text, now); }) ||
         std::any_of(chart.subcharts.begin(), chart.subcharts.end(), reads_the_clock);
}

RenderComparison::RenderComparison(const helm::Renderer& renderer, helm::RenderRequest request, Value ref,
                                   std::vector<SourcePtr> manifests, bool timed, bool is_rendered_already)
    : renderer_(renderer),
      request_(std::move(request)),
      ref_(std::move(ref)),
      manifests_(std::move(manifests)),
      timed_(timed),
      baseline_(
          output_of(is_rendered_already ? renderer.render(request_) : renderer.try_out(request_), request_.values)) {}

Paths RenderComparison::inert_when_changed(const Paths& keys) const {
  if (keys.empty()) return {};
  Strings markers;
  const std::optional<std::string> output = output_for(with_altered(request_.values, keys, markers));
  if (matches(output)) return keys;
  Paths unseen;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (markers[i].empty() || !output || !contains(*output, markers[i]) || contains(*baseline_, markers[i]))
      unseen.push_back(keys[i]);
  }
  if (unseen.size() < keys.size()) return inert_when_changed(unseen);
  return in_halves(keys, &RenderComparison::inert_when_changed);
}

Paths RenderComparison::inert_when_removed(const Paths& keys) const {
  Value values = request_.values;
  for (const yaml::Path& key : keys) values = yaml::set_path(values, key, {});
  if (keys.empty() || matches(output_for(values))) return keys;
  return in_halves(keys, &RenderComparison::inert_when_removed);
}

bool RenderComparison::block_matters(const yaml::Path& block, const Value& defaults) const {
  const Value& values = request_.values;
  const Value whole = yaml::merge(yaml::get_path(defaults, block), yaml::get_path(values, block), yaml::Nulls::kept);
  Strings markers;
  return !matches(output_for(yaml::set_path(values, block, with_altered(whole, leaves_of(whole), markers))));
}

Paths RenderComparison::in_halves(const Paths& keys, Paths (RenderComparison::*test)(const Paths&) const) const {
  if (keys.size() == 1) return {};
  const auto middle = keys.begin() + static_cast<std::ptrdiff_t>(keys.size() / 2);
  Paths found = (this->*test)({keys.begin(), middle});
  append(found, (this->*test)({middle, keys.end()}));
  return found;
}

std::optional<std::string> RenderComparison::output_for(const Value& values) const {
  helm::RenderRequest request = request_;
  request.values = values;
  return output_of(renderer_.try_out(request), values);
}

std::optional<std::string> RenderComparison::output_of(const helm::Render& render, const Value& values) const {
  if (!render.failure().empty()) return std::nullopt;
  std::string output = render.text();
  for (const SourcePtr& manifest : manifests_) {
    try {
      output += manifest_renderer_.render(manifest, ref_, values).output->text;
    } catch (const Error& error) {
      output += error.what();
    }
  }
  return output;
}

// Passwords, certificates and times differ from one render to the next; a second baseline shows on which lines.
bool RenderComparison::matches(const std::optional<std::string>& output) const {
  if (!output || output == baseline_) return output.has_value();
  const Strings ours = split_lines(*baseline_);
  const Strings theirs = split_lines(*output);
  if (ours.size() != theirs.size()) return false;
  const Strings& second = second_baseline_.get([&] {
    if (timed_) std::this_thread::sleep_until(began_ + std::chrono::seconds(1));
    return split_lines(output_for(request_.values).value_or(""));
  });
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const bool unsteady = second.size() == ours.size() && second[i] != ours[i];
    if (ours[i] != theirs[i] && !unsteady) return false;
  }
  return true;
}

}  // namespace aicr::charts
