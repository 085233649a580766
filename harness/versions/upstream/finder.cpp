#include "harness/versions/upstream/finder.h"

#include "harness/kube/helm/sources.h"
#include "harness/support/yaml/json.h"
#include "harness/versions/images/reference.h"

namespace aicr::upstream {
namespace {

using helm::read_index;
using helm::read_tags;

constexpr std::size_t most_index_bytes = 128 * limits::mebibyte;

std::string saved_name(std::string_view path) {
  const std::size_t at = path.substr(0, path.find('/')).rfind('@');
  if (at != std::string_view::npos) path.remove_prefix(at + 1);  // A name keeps no credentials.
  if (!stays_inside(path))
    cannot_run("lookup-failed", fmt::format("'{}' has '..' in its path; write the address without", path));
  return replace_all(path, ":", "_");
}

}  // namespace

Finder::Finder(FinderOptions options) : options_(std::move(options)) {
  // Reading it now makes a wrong path or a broken file one error, not one for each chart.
  if (!options_.saved.empty() && !is_folder(options_.saved)) index_of("");
}

SourcePtr Finder::read_saved(const std::string& name) const {
  if (!is_file(options_.saved / name))
    cannot_run("lookup-failed",
               fmt::format("{} is not among the saved files; add it to a folder of them, as --save does", name));
  return read_source(options_.saved / name, most_index_bytes);
}

void Finder::save(const std::string& name, std::string_view content) const {
  if (!options_.save_to.empty()) write_file(options_.save_to / name, content);
}

const Value& Finder::index_of(const std::string& source) const {
  return indexes_.get(source, [&] {
    if (source.empty()) return read_index(read_source(options_.saved, most_index_bytes));
    const http::Url url = helm::index_url(source);
    const std::string name = saved_name(std::string(after_last(url.origin(), '/')) + split(url.target, '?').front());
    if (!options_.saved.empty()) return read_index(read_saved(name));
    const helm::Index index = helm::fetch_index(source, options_.patience);
    save(name, index.text);
    return index.entries;
  });
}

const Strings& Finder::tags_of(const std::string& repository) const {
  return tag_lists_.get(repository, [&] {
    const std::string name = saved_name(repository + "/tags.json");
    if (!options_.saved.empty()) return read_tags(read_saved(name));
    const std::size_t slash = repository.find('/');
    Strings tags = helm::fetch_tags(repository, options_.patience);
    save(name,
         yaml::to_pretty_json(Value::map({{"name", repository.substr(slash + 1)}, {"tags", Value::strings(tags)}})));
    return tags;
  });
}

Releases Finder::of_chart(const std::string& source, const std::string& chart) const {
  const bool one_index = !options_.saved.empty() && !is_folder(options_.saved);
  const std::string address(without_suffix(source, "/"));
  Releases releases;
  if (!one_index && source.starts_with("oci://")) {
    // A tag cannot hold '+', so Helm pushes it as '_'.
    for (const std::string& tag : tags_of(address.substr(6) + "/" + chart))
      releases.push_back({replace_all(tag, "_", "+")});
    return releases;
  }
  const Value& entries = index_of(one_index ? "" : address)[chart];
  if (one_index && !entries.exists())
    cannot_run("lookup-failed", fmt::format("{} does not have the chart; add it there", options_.saved.string()));
  for (const Value& entry : entries.items()) {
    if (entry["removed"].is_true()) continue;
    releases.push_back({entry["version"].spelling(), entry["appVersion"].spelling(), entry["created"].text(),
                        entry["deprecated"].is_true()});
  }
  return releases;
}

Releases Finder::of_image(const std::string& name) const {
  Releases releases;
  for (const std::string& tag : tags_of(images::canonical_name(name))) releases.push_back({tag});
  return releases;
}

}  // namespace aicr::upstream
