#include "harness/versions/pins/rewrite.h"

#include <algorithm>
#include <set>

#include "harness/recipe/constraint/expression.h"
#include "harness/recipe/resolve/values.h"
#include "harness/recipe/revision/revision.h"
#include "harness/support/base/wording.h"
#include "harness/support/version/semantic.h"
#include "harness/versions/pins/reasons.h"
#include "harness/versions/pins/trial.h"

namespace aicr::pins {
namespace {

// A recipe with each deployed component's values beside its ref.
Value shipped(const tree::Catalog& catalog, const Value& body) {
  Entries components;
  for (const Value& ref : body["componentRefs"].items())
    components.push_back(
        {ref["name"].text(), resolve::is_enabled(ref) ? ref.with("values", resolve::tree_values(catalog, ref)) : ref});
  return body.with("componentRefs", Value::map(std::move(components)));
}

// Where a component's entry in `shipped` has the pin: first the effective one, then its echo.
std::vector<yaml::Path> paths_of(const Pin& pin, const Value& recipe) {
  const auto under = [&](const std::string& field) {
    yaml::Path path{"componentRefs", pin.component, field};
    if (!pin.subject.empty()) append(path, yaml::parse_path(pin.subject));
    return path;
  };
  if (pin.kind == Kind::chart) return {under(version_field(recipe["componentRefs"][pin.component]))};
  return {under("values"), under("overrides")};
}

void check_constraints(const resolve::Route& route, const std::string& version, Bump& bump) {
  for (const Entry& phase : route.body["validation"].entries()) {
    const Value& wanted =
        yaml::find_named(phase.value["constraints"], "Deployment." + bump.pin.component + ".version")["value"];
    const std::optional<constraint::Expression> expression = constraint::parse_expression(wanted.text());
    if (!expression || expression->evaluate(version) == constraint::Outcome::satisfied) continue;
    bump.warnings.push_back({"pin-breaks-constraint", Severity::warning, wanted.where(),
                             fmt::format("validation wants {} {}, which {} fails; change the constraint too",
                                         bump.pin.component, wanted.text(), version),
                             route.named});
  }
}

void require_version(const Pin& pin, const Value& old, const Value& now, const std::string& wanted,
                     const resolve::Route& route) {
  if (now.spelling() == wanted) return;
  fail("left-behind", old.where(),
       fmt::format("{} would have {} at {}; give this pin a plain value of its own. Nothing was written", route.name(),
                   pin.name(), now.spelling()));
}

Value with_old_values(Value after, const Value& before, const std::vector<yaml::Path>& paths) {
  for (const yaml::Path& path : paths) {
    if (yaml::get_path(before, path).exists()) after = yaml::set_path(after, path, yaml::get_path(before, path));
  }
  return after;
}

void prove_bump(const Survey& survey, const std::string& version, const ChartSource& source, Bump& bump) {
  const Trial trial(survey, bump.edits);
  for (std::size_t r = 0; r < survey.matrix.routes.size(); ++r) {
    const resolve::Route& route = survey.matrix.routes[r];
    Value before = shipped(survey.catalog, route.body);
    Value after = shipped(trial.catalog, trial.matrix.routes[r].body);
    const std::vector<yaml::Path> paths = paths_of(bump.pin, before);
    const Value& old_ref = before["componentRefs"][bump.pin.component];
    const Value old = yaml::get_path(before, paths.front());
    if (old.is_scalar() && !old.spelling().empty() && resolve::is_enabled(old_ref)) {
      const bool held = bump.pin.is_held_at(old.where()) && old.spelling() != version;
      require_version(bump.pin, old, yaml::get_path(after, paths.front()), held ? old.spelling() : version, route);
      append(held ? bump.held : bump.reached, route.named);
      if (!held && bump.pin.kind == Kind::chart) check_constraints(route, version, bump);
      if (source.is_given())
        require_source(old_ref, after["componentRefs"][bump.pin.component], held ? ChartSource() : source, route);
    }
    if (source.is_given() && old_ref.exists()) {
      for (const char* field : {"chart", "source"})
        after = yaml::set_path(after, {"componentRefs", bump.pin.component, field}, old_ref[field]);
    }
    require_equal(before, with_old_values(after, before, paths), route);
  }
  sort_unique(bump.reached);
  sort_unique(bump.held);
}

// "1.2" is in neither "1.2.3" nor "11.2".
bool names_version(std::string_view text, std::string_view version) {
  for (std::size_t at = text.find(version); at != std::string_view::npos; at = text.find(version, at + 1)) {
    const std::string_view rest = without_prefix(text.substr(at + version.size()), ".");
    const bool goes_on = !rest.empty() && is_digit(rest.front());
    if (!goes_on && (at == 0 || (!is_digit(text[at - 1]) && text[at - 1] != '.'))) return true;
  }
  return false;
}

std::vector<Location> comments_naming(const tree::Tree& tree, const Pin& pin, const Strings& versions) {
  std::vector<Location> found;
  for (const tree::TreeFile& file : tree.files()) {
    if (!file.visible || !file.name.ends_with(".yaml")) continue;
    const SourcePtr& source = tree.read(file);
    const Strings lines = split_lines(source->text);
    for (std::uint32_t i = 0; i < lines.size(); ++i) {
      std::string_view comment =
          std::string_view(lines[i]).substr(std::min(edit::comment_start(lines[i]), lines[i].size()));
      comment = comment.substr(0, comment.find(reason_marker(pin)));  // The bump replaces that part.
      if (std::any_of(versions.begin(), versions.end(),
                      [&](const std::string& v) { return names_version(comment, v); }))
        found.push_back({source, i + 1});
    }
  }
  std::sort(found.begin(), found.end(), location_less);
  return found;
}

// A file in another encoding is still worth a look.
SourcePtr read_leniently(const fs::path& file) {
  try {
    return std::make_shared<const Source>(Source{file, read_file(file)});
  } catch (const Error&) {
    return std::make_shared<const Source>(Source{file, ""});
  }
}

std::optional<std::vector<std::vector<Location>>> other_mentions(const tree::TreePaths& paths, const Bump& bump,
                                                                 const Strings& versions) {
  std::vector<std::vector<Location>> mentions;
  if (versions.empty()) return mentions;
  const std::optional<std::vector<fs::path>> files = revision::files_holding(paths.project(), versions);
  if (!files) return std::nullopt;

  std::set<std::pair<fs::path, std::uint32_t>> told;
  const auto tell = [&](const Location& where) { told.emplace(fs::weakly_canonical(where.file()), where.line); };
  std::ranges::for_each(bump.comments, tell);
  for (const edit::FileEdit& file : bump.edits) {
    for (const edit::LineEdit& line : file.lines) tell(line.where);
  }
  for (const fs::path& file : *files) {
    if (file.native().ends_with(".golden.yaml")) continue;  // `check` holds these to the tree.
    const SourcePtr source = read_leniently(file);
    const Strings lines = split_lines(source->text);
    std::vector<Location> places;
    for (std::uint32_t i = 0; i < lines.size(); ++i) {
      const auto is_named = [&](const std::string& version) { return names_version(lines[i], version); };
      if (std::ranges::any_of(versions, is_named) && !told.contains({fs::weakly_canonical(file), i + 1}))
        places.push_back({source, i + 1});
    }
    if (!places.empty()) mentions.push_back(std::move(places));
  }
  std::ranges::stable_partition(mentions, [&](const std::vector<Location>& places) {
    return contains(replace_all(lower(places.front().source->text), " ", "-"), bump.pin.component);
  });
  return mentions;
}

// The version of an image with a digest, or of a whole reference, is not one field's to change.
void refuse_image(const Survey& survey, const Pin& pin) {
  for (const Use& use : survey.uses) {
    const Value& scalar = yaml::get_path(use.values, yaml::parse_path(pin.subject));
    for (const images::Mention& image : use.value_images) {
      const bool keeps_digest = image.tag_at.same_node(scalar) && image.digest_at.exists();
      if (use.component() != pin.component || !scalar.exists() || (!image.name_at.same_node(scalar) && !keeps_digest))
        continue;
      fail("usage", scalar.where(),
           fmt::format("{} is an image with a name or a digest to keep in step; change it with `images sync`",
                       pin.name()));
    }
  }
}

Pin pin_named(const Survey& survey, const std::string& target) {
  const std::size_t colon = std::min(target.find(':'), target.size());
  const std::string component = target.substr(0, colon);
  const Strings names = component_names(survey.catalog);
  if (!has(names, component)) {
    fail(
        "unknown-component", {},
        fmt::format("there is no component '{}'; {}", component, suggest(component, names, "`pins audit` lists them")));
  }
  const std::string path = target.substr(std::min(colon + 1, target.size()));
  Pin pin = path.empty() ? chart_pin(survey, component) : value_pin(survey, component, path);
  if (!path.empty()) refuse_image(survey, pin);
  if (!pin.versions.empty()) return pin;
  Strings others;
  for (const Pin& other : find_pins(survey)) {
    if (other.component == component && other.kind != Kind::image) others.push_back(other.name());
  }
  fail("no-such-pin", {},
       fmt::format("nothing in the tree pins {}; {}", target,
                   others.empty() ? "images are changed with `images sync`" : "its pins are " + join(others, ", ")));
}

void warn_about(const Pin& pin, const std::string& version, Findings& warnings) {
  const Version& widest = pin.versions.front();
  const auto warn = [&](Code code, const Version& about, std::string message) {
    warnings.push_back({code, Severity::warning, about.places.front().where(), std::move(message)});
  };
  if (is_digit(without_prefix(version, "v")[0]) && widest.text.starts_with('v') != version.starts_with('v'))
    warn("pin-spelling", widest,
         fmt::format("{} had {}, and {} differs in its 'v'; check the spelling with `pins audit --latest`", pin.name(),
                     widest.text, version));
  for (const Version& old : pin.versions) {
    if (old.hold || !old.in_effect) continue;
    if (upstream::is_older(version, old.text))
      warn("pin-goes-back", old,
           fmt::format("{} goes down from {} to {}; check that this is meant", pin.name(), old.text, version));
    if (old.source != widest.source || old.chart != widest.chart)
      warn("pin-other-source", old,
           fmt::format("some recipes take {} from {} {}; check that {} is published there too", pin.name(), old.source,
                       old.chart, version));
  }
}

// An image whose tag matched the chart was probably meant to go on matching it.
void warn_about_images(const Survey& survey, const Strings& gone, Bump& bump) {
  for (const Use& use : survey.uses) {
    if (bump.pin.kind != Kind::chart || use.component() != bump.pin.component) continue;
    for (const images::Mention& image : use.value_images) {
      if (!has(gone, without_prefix(image.reference.tag, "v"))) continue;
      bump.warnings.push_back(
          {"image-stays", Severity::warning, image.where(),
           fmt::format("the values keep {} at {}, the chart's old version; move it too, or remove the tag",
                       yaml::format_path(image.path), image.reference.tag),
           use.named});
    }
  }
}

// The registry's digest is that of its version's archive, which a bump cannot fetch.
void renew_digest(const Survey& survey, const Pin& pin, const std::string& version, const std::string& digest,
                  bool changes_chart, std::vector<edit::Splice>& splices) {
  const Value& helm = survey.catalog.component(pin.component)["helm"];
  const Value old = pin.kind == Kind::chart ? helm["defaultDigest"].or_absent() : Value();
  if (digest.empty()) {
    const bool is_same_archive = helm["defaultVersion"].text() == version && !changes_chart;
    if (!old.exists() || is_same_archive || pin.is_held_at(helm["defaultVersion"].where())) return;
    fail("stale-digest", old.where(),
         fmt::format("this digest is that of {} {}; `helm pull` the new archive, and bump to {}@sha256:HEX with its "
                     "sha256sum. Nothing was written",
                     pin.component, helm["defaultVersion"].text(), version));
  }
  if (!old.exists())
    fail("usage", {}, fmt::format("the registry holds no digest for {}; give the version alone", pin.name()));
  const std::string_view hex = without_prefix(digest, "sha256:");
  if (hex.size() != 64 || hex.find_first_not_of("0123456789abcdef") != std::string_view::npos)
    fail("usage", {}, fmt::format("'{}' is not a digest; write sha256: and 64 lower-case hex digits", digest));
  if (old.text() != digest) splices.push_back(edit::replace_scalar(old, digest));
}

void refuse_held(const Pin& pin, const std::string& version) {
  const Version& widest = pin.versions.front();
  if (!widest.hold || !pin.is_wholly_held() || widest.text == version) return;
  fail("pin-held", widest.hold->where,
       fmt::format("{} is held at {} ({}); remove this hold when {}, and bump again. Nothing was written", pin.name(),
                   widest.text, without_suffix(widest.hold->reason, "."),
                   without_suffix(widest.hold->remove_when, ".")));
}

}  // namespace

void require_within_layer(const tree::TreePaths& paths, const edit::FileEdits& edits) {
  for (const edit::FileEdit& edit : edits) {
    if (paths.data.empty() || stays_inside(fs::relative(edit.path, paths.data).native())) continue;
    fail("usage", place_named(edit.path),
         fmt::format("this file would have to change, but it is not in the layer; copy that entry or file into {} and "
                     "run this again, or drop --data to edit the tree. Nothing was written",
                     paths.data.string()));
  }
}

Bump plan_bump(const Survey& survey, const std::string& target, const std::string& versioned,
               const BumpOptions& options) {
  const std::string version = versioned.substr(0, versioned.find("@sha256:"));
  const std::string digest(without_prefix(std::string_view(versioned).substr(version.size()), "@"));
  Bump bump{pin_named(survey, target), {}, {}, {}, {}, {}};
  const bool is_chart = bump.pin.kind == Kind::chart && !bump.pin.versions.front().source.empty();
  if (!images::could_be_reference(version) || version == "v" || (is_chart && !version::is_exact_chart_version(version)))
    fail("usage", {},
         fmt::format("'{}' is not one version; write it as it is published, as in {}", version,
                     bump.pin.versions.front().text));

  refuse_held(bump.pin, version);

  std::vector<edit::Splice> splices = move_chart(survey, bump.pin, options.source);
  const bool changes_chart = !splices.empty();
  append(splices, note_reason(bump.pin, version, options.reason));
  Strings gone;
  Strings kept{std::string(without_prefix(version, "v"))};
  for (const Version& old : bump.pin.versions) {
    add_once(old.hold ? kept : gone, without_prefix(old.text, "v"));
    if (old.hold || old.text == version) continue;
    for (const Place& place : old.places) splices.push_back(edit::replace_scalar(place.scalar, version));
  }
  renew_digest(survey, bump.pin, version, digest, changes_chart, splices);
  std::erase_if(gone, [&](const std::string& text) { return text.empty() || has(kept, text); });
  bump.edits = edit::prepare(std::move(splices));
  require_within_layer(survey.catalog.tree->paths(), bump.edits);
  prove_bump(survey, version, options.source, bump);
  bump.comments = comments_naming(*survey.catalog.tree, bump.pin, gone);
  bump.mentions = other_mentions(survey.catalog.tree->paths(), bump, gone);
  // Another chart has its own numbers and spelling.
  if (!changes_chart) warn_about(bump.pin, version, bump.warnings);
  warn_about_images(survey, gone, bump);
  sort_and_merge(bump.warnings);
  return bump;
}

}  // namespace aicr::pins
