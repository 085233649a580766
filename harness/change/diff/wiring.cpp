#include "harness/change/diff/wiring.h"

#include <fmt/compile.h>

#include "harness/recipe/bundle/ordering.h"

namespace aicr::diff {
namespace {

Value mark(const Value& root, const yaml::Path& path, const Value& expected, const char* marker) {
  return expected.exists() && yaml::get_path(root, path) == expected ? yaml::set_path(root, path, marker) : root;
}

Value without_folder_number(const Value& value, const std::string& folder) {
  if (value.is_string())
    return contains(value.text(), folder) ? Value(replace_all(value.text(), folder, "NNN" + folder.substr(3))) : value;
  Value result = value;
  for (const Entry& entry : value.entries()) {
    const Value field = without_folder_number(entry.value, folder);
    if (!field.same_node(entry.value)) result = result.with(entry.key, field);
  }
  for (std::size_t i = 0; i < value.items().size(); ++i) {
    const Value item = without_folder_number(value.items()[i], folder);
    if (item.same_node(value.items()[i])) continue;
    Values items = result.items();
    items[i] = item;
    result = Value::list(std::move(items), value.where());
  }
  return result;
}

std::string within_folder(const std::string& path) { return path.substr(path.find('/') + 1); }

bool is_flux_source(const bundle::File& file) { return file.wiring["kind"].text() == "HelmRepository"; }

}  // namespace

// Puts the markers into the pieces of one release. It sees nothing else of the plan.
class Wiring::Marker {
 public:
  explicit Marker(const Placed& placed)
      : placed_(placed), component_(*placed.release->component), folder_(placed.release->folder_at(placed.position)) {}

  Value run() {
    for (const Piece& piece : placed_.pieces) {
      if (piece.form == Piece::Form::ready)
        entries_.push_back({piece.deployer->name + "/" + piece.name, piece.content});
      if (piece.form == Piece::Form::file) add_file(piece);
      if (piece.form == Piece::Form::helmfile_release) add_helmfile_release(piece);
    }
    return Value::map(std::move(entries_));
  }

 private:
  // A chain and the dependencies can give the same order, and then the marker of the expected one stands.
  static Value order_marker(const Piece& piece, bool by_position, const char* position_marker, bool by_dependencies) {
    if (by_dependencies && (piece.is_parallel || !by_position)) return "<by its dependencies>";
    return by_position ? position_marker : Value();
  }

  Value with_wave_marker(const Piece& piece, const Value& application) const {
    static const yaml::Path path{"metadata", "annotations", "argocd.argoproj.io/sync-wave"};
    const Value& wave = yaml::get_path(application, path);
    const std::size_t parallel_wave = bundle::parallel_wave(*placed_.release, placed_.depth);
    const Value marker = order_marker(piece, wave.text() == std::to_string(placed_.position), "<position>",
                                      wave.text() == std::to_string(parallel_wave));
    return yaml::set_path(application, path, marker.or_else(wave));
  }

  Value with_depends_on_marker(const Piece& piece, const Value& helm_release) const {
    const Value& needs = helm_release["spec"]["dependsOn"];
    Strings names;
    for (const Value& need : needs.items()) names.push_back(need["name"].text());
    const Strings before = placed_.position == 0 ? Strings() : Strings{placed_.previous};
    const Value marker = order_marker(piece, names == before, previous_marker, names == placed_.awaited);
    return yaml::set_path(helm_release, {"spec", "dependsOn"}, marker.or_else(needs));
  }

  void add_file(const Piece& piece) {
    const std::string& name = piece.name;
    Value content = bundle::without_build_stamps(folder_ + "/" + name, piece.content);
    if (name == "application.yaml") {
      content = with_wave_marker(piece, content);
      content = mark(content, {"spec", "source", "helm", "valuesObject"}, component_.values.fixed, "<values>");
      content = without_folder_number(content, folder_);
    } else if (name == "Chart.yaml" && content["annotations"].exists()) {
      const Value version = component_.ref["version"].or_else(component_.ref["tag"]);
      content = mark(content, {"appVersion"}, version, "<the ref's version>");
      content = mark(content, {"annotations", "aicr.run/component-version"}, version, "<the ref's version>");
    } else if (name == "helmrelease.yaml") {
      content = mark(content, {"spec", "values"}, component_.values.fixed, "<values>");
      content = mark(content, {"spec", "values", component_.name}, component_.values.fixed, "<values>");
      content = with_depends_on_marker(piece, content);
      entries_.push_back({"flux/source", piece.source});
    }
    // The numbered folders are the same for three deployers.
    const bool in_common =
        *piece.deployer != bundle::Deployer::flux && (name == "Chart.yaml" || name == "upstream.env");
    entries_.push_back({(in_common ? "helm" : piece.deployer->name) + "/" + name, content});
  }

  void add_helmfile_release(const Piece& piece) {
    const Value& needs = piece.content["needs"];
    const auto needs_only = [&](std::string_view name) {
      return needs.exists() ? needs.size() == 1 && after_last(needs.items()[0].text(), '/') == name : name.empty();
    };
    const bundle::Release* sibling = bundle::earlier_sibling(*placed_.release);
    const Value marker = order_marker(piece, needs_only(piece.previous), previous_marker,
                                      needs_only(sibling != nullptr ? sibling->name : ""));
    const Value release = without_folder_number(piece.content, folder_).with("needs", marker.or_else(needs));
    append(entries_,
           {{"helmfile/file", piece.name}, {"helmfile/release", release}, {"helmfile/repository", piece.source}});
  }

  static constexpr const char* previous_marker = "<the release before it>";

  const Placed& placed_;
  const bundle::Component& component_;
  std::string folder_;
  Entries entries_;
};

Wiring::Wiring(const bundle::Plan& plan) : plan_(plan) {
  const std::vector<std::size_t> depths = bundle::dependency_depths(plan);
  releases_.reserve(plan.releases.size());
  for (std::size_t i = 0; i < plan.releases.size(); ++i) {
    const bundle::Release* release = plan.releases[i];
    positions_[release->name] = i;
    releases_.push_back(
        {release, i, depths[i], i == 0 ? "" : plan.releases[i - 1]->name, bundle::awaited_releases(plan, *release)});
    releases_.back().pieces.reserve(2 * bundle::deployer_names.size());
  }
}

void Wiring::add(const bundle::Options& options, const bundle::Deployer& deployer) {
  own_.clear();
  sources_.clear();
  is_parallel_ = bundle::installs_in_parallel(plan_, options, deployer);
  try {
    const bundle::Files files = bundle::lay_out(plan_, options, deployer);
    // First, since aicr's files come in the order of their names.
    for (const bundle::File& file : files) {
      if (is_flux_source(file)) sources_[file.wiring["metadata"]["name"].text()] = file.wiring;
    }
    for (const bundle::File& file : files) add_file(file, deployer);
  } catch (const Error& error) {
    if (error.finding().code != bundle::unsupported_by_deployer) throw;
    own_.push_back({"refused", Value(error.what(), error.finding().where)});
  }
  of_bundle_.push_back({deployer.name, Value::map(own_).or_absent()});
}

void Wiring::add_file(const bundle::File& file, const bundle::Deployer& deployer) {
  // The two programs word the script differently, so only what it skips counts.
  if (file.release != nullptr && file.path.ends_with("/apply-crds.sh")) {
    const Value& skipped = file.release->component->registry_entry["ownsCRDsExcludeSubcharts"];
    placed(file.release->name)
        .pieces.push_back({Piece::Form::ready, &bundle::Deployer::helm, "apply-crds.sh",
                           Value::map({{"skips", skipped.or_else(Value::list({}))}})});
  }
  if (!file.wiring.exists()) return;
  // These two repeat what the other files say.
  if (file.path == "recipe.yaml" || file.path == "bundle-info.yaml") return;
  if (!deployer.is_implemented()) {
    add_foreign_file(file, deployer);
  } else if (file.release != nullptr) {
    const auto source = sources_.find(file.wiring["spec"]["chart"]["spec"]["sourceRef"]["name"].text());
    placed(file.release->name)
        .pieces.push_back({Piece::Form::file, &deployer, within_folder(file.path), file.wiring,
                           source == sources_.end() ? Value() : source->second, is_parallel_});
  } else if (file.wiring["releases"].exists()) {
    add_helmfile_level(file, deployer);
  } else if (!is_flux_source(file) && !file.wiring["helmfiles"].exists()) {
    // Lists of the bundle's own files say nothing that those files do not.
    own_.push_back({file.path, file.wiring.without("resources")});
  }
}

// Of a deployer that only the user's aicr has.
void Wiring::add_foreign_file(const bundle::File& file, const bundle::Deployer& deployer) {
  Value content = bundle::without_build_stamps(file.path, file.wiring);
  for (std::size_t i = 0; i < plan_.releases.size(); ++i)
    content = without_folder_number(content, bundle::numbered_folder(plan_, i));
  if (file.release == nullptr) {
    own_.push_back({file.path, content});
  } else {
    placed(file.release->name).pieces.push_back({Piece::Form::ready, &deployer, within_folder(file.path), content});
  }
}

void Wiring::add_helmfile_level(const bundle::File& file, const bundle::Deployer& deployer) {
  std::string previous;
  for (const Value& entry : file.wiring["releases"].items()) {
    const std::string_view chart = entry["chart"].text();
    const Value& repository = yaml::find_named(file.wiring["repositories"], chart.substr(0, chart.find('/')));
    placed(entry["name"].text())
        .pieces.push_back({Piece::Form::helmfile_release, &deployer, file.path, entry, repository, is_parallel_,
                           std::exchange(previous, entry["name"].text())});
  }
  own_.push_back({"helmDefaults", file.wiring["helmDefaults"]});
}

Value Wiring::of_component(const bundle::Component& component) const {
  Entries entries;
  for (const bundle::Release& release : component.releases)
    entries.push_back({release.name, Marker(releases_[positions_.at(release.name)]).run()});
  return Value::map(std::move(entries));
}

Value Wiring::key_of(const bundle::Component& component) const {
  Values parts;
  fmt::memory_buffer words;
  const auto out = fmt::appender(words);
  for (const bundle::Release& own : component.releases) {
    // A member that is added to Placed or Piece stops this from compiling.
    const auto& [release, position, depth, previous, awaited, pieces] = releases_[positions_.at(own.name)];
    fmt::format_to(out, FMT_COMPILE("{} {} {} {}\n"), position, depth, previous, fmt::join(awaited, " "));
    for (const auto& [form, deployer, name, content, source, is_parallel, above] : pieces) {
      fmt::format_to(out, FMT_COMPILE("{} {} {} {:d}{:d} {}\n"), static_cast<int>(form), deployer->name, name,
                     source.exists(), is_parallel, above);
      parts.push_back(content);
      parts.push_back(source);
    }
  }
  parts.emplace_back(fmt::to_string(words));
  return Value::list(std::move(parts));
}

}  // namespace aicr::diff
