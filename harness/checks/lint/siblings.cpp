// Named recipes that lack what all their nearest siblings have. Two recipes are such siblings if their criteria differ
// in the value of one dimension.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/checks/lint/stages.h"
#include "harness/support/base/wording.h"

namespace aicr::lint {
namespace {

struct Part {
  std::string kind;  // "component", "check", "constraint", or "overlay for the platform".
  std::string name;

  auto operator<=>(const Part&) const = default;
};

struct Relative {
  const tree::Layer* overlay;
  const resolve::Route* route;
  std::set<Part> parts{};

  const tree::Criteria& criteria() const { return overlay->criteria; }
};

// A component that a recipe switches off has not been forgotten, and so counts.
std::set<Part> parts_of(const Value& body) {
  std::set<Part> parts;
  for (const Value& ref : body["componentRefs"].items()) parts.insert({"component", ref["name"].text()});
  for (const Entry& list : constraint_lists(body)) {
    for (const Value& constraint : list.value.items()) parts.insert({"constraint", constraint["name"].text()});
  }
  for (const Entry& phase : body["validation"].entries()) {
    for (const Value& check : phase.value["checks"].items()) parts.insert({"check", check.text()});
  }
  return parts;
}

// What the criteria that differ from these in that dimension alone have in common.
tree::Criteria apart_from(const tree::Criteria& criteria, std::size_t dimension) {
  tree::Criteria rest{.values = criteria.values, .nodes = criteria.nodes};
  rest.values.at(dimension).clear();
  return rest;
}

bool has_comment_on(const tree::Layer& overlay, const std::string& name) {
  const auto names_it = [&](const std::string& line) {
    const std::size_t start = line.find('#');
    return start != std::string::npos && contains(lower(line.substr(start)), lower(name));
  };
  return std::ranges::any_of(split_lines(overlay.where().source->text), names_it);
}

class Family {
 public:
  explicit Family(Inspection& inspection) : inspection_(inspection) {
    for (const Recipe& recipe : inspection.recipes) {
      for (const std::string& name : recipe.route->named) {
        const tree::Layer* overlay = inspection.catalog.overlay(name);
        if (overlay != nullptr) members_.push_back({overlay, recipe.route, parts_of(recipe.route->body)});
      }
    }
    std::ranges::stable_sort(members_, {}, [](const Relative& each) { return each.criteria().specificity(); });

    std::map<tree::Criteria, std::vector<Sibling>> alike;
    for (const Relative& member : members_) {
      for (std::size_t d = 0; d < tree::dimension_count; ++d) {
        if (member.criteria().sets(d)) alike[apart_from(member.criteria(), d)].push_back({&member, d});
      }
    }
    for (std::size_t own = 0; own < members_.size(); ++own) {
      std::vector<Sibling>& siblings = siblings_.emplace_back();
      for (std::size_t d = 0; d < tree::dimension_count; ++d) {
        for (const Sibling& other : alike[apart_from(members_[own].criteria(), d)])
          relate(members_[own], other, siblings);
      }
      std::ranges::sort(siblings, {}, &Sibling::member);
      for (const Part& part : members_[own].parts) {
        for (std::size_t d = 0; d < tree::dimension_count; ++d)
          seen_with_[part].emplace(d, members_[own].criteria()[d]);
      }
    }
  }

  void compare() {
    for (std::size_t own = 0; own < members_.size(); ++own) {
      std::set<Part> candidates;
      for (const Sibling& sibling : siblings_[own])
        candidates.insert(sibling.member->parts.begin(), sibling.member->parts.end());
      for (const Part& part : candidates) {
        if (!members_[own].parts.contains(part)) judge(members_[own], siblings_[own], part);
      }
    }
  }

 private:
  struct Sibling {
    const Relative* member;
    std::size_t dimension;
  };

  static void relate(Relative& own, const Sibling& other, std::vector<Sibling>& siblings) {
    const std::string& value = other.member->criteria()[other.dimension];
    if (value == own.criteria()[other.dimension]) return;
    if (own.criteria().sets(other.dimension)) return siblings.push_back(other);
    own.parts.insert({fmt::format("overlay for the {}", tree::dimension_names.at(other.dimension)), value});
  }

  bool goes_with(const Part& part, std::size_t dimension, const Relative& member) const {
    return seen_with_.at(part).contains({dimension, member.criteria()[dimension]});
  }

  // The overlays that it shares with all its siblings cannot say why it differs.
  static bool is_explained(const Relative& own, const std::vector<Sibling>& siblings, const Part& part) {
    return std::ranges::any_of(own.route->applied, [&](const tree::Layer* overlay) {
      const auto applies_it = [&](const Sibling& each) {
        return std::ranges::count(each.member->route->applied, overlay) > 0;
      };
      return !std::ranges::all_of(siblings, applies_it) && has_comment_on(*overlay, part.name);
    });
  }

  void judge(const Relative& own, std::vector<Sibling> siblings, const Part& part) {
    // A part that no recipe of a service has says nothing about another service, as long as that is known to have it.
    bool suits_it = !part.kind.starts_with("overlay");
    for (std::size_t d = 0; d < tree::dimension_count; ++d)
      suits_it = suits_it && (!own.criteria().sets(d) || goes_with(part, d, own));
    if (suits_it)
      std::erase_if(siblings, [&](const Sibling& each) { return !goes_with(part, each.dimension, *each.member); });

    const auto has_it = [&](const Sibling& each) { return each.member->parts.contains(part); };
    // Two that differ from it in the same way may just be of another sort.
    const bool are_enough =
        siblings.size() > 2 || (siblings.size() == 2 && (suits_it || siblings[0].dimension != siblings[1].dimension));
    if (!are_enough || !std::ranges::all_of(siblings, has_it) || is_explained(own, siblings, part)) return;
    report(own, siblings, part);
  }

  void report(const Relative& own, const std::vector<Sibling>& siblings, const Part& part) {
    // Members come with the most general first, and one that inherits a lack adds only its reach.
    for (const tree::Layer* overlay : own.route->applied) {
      const auto inherited = reported_.find({overlay, part});
      if (inherited != reported_.end() && !part.kind.starts_with("overlay"))
        return inspection_.adopt(inherited->second, own.route->reach());
    }

    Strings names;
    std::set<std::size_t> dimensions;
    for (const Sibling& each : siblings) {
      names.push_back(each.member->overlay->name);
      dimensions.insert(each.dimension);
    }
    // Along one dimension, the lack may come with its value there.
    const bool is_plain = siblings.size() > 2 && dimensions.size() > 1 && !part.kind.starts_with("overlay");
    const std::string& name = own.overlay->name;
    const std::string advice = "add that, or name it in a comment of this overlay that says why not";
    const Finding finding{
        .code = "unlike-siblings",
        .severity = is_plain ? Severity::error : Severity::warning,
        .where = own.overlay->where(),
        .message = fmt::format("this recipe has no {} {}, which all its nearest siblings have ({})", part.kind,
                               part.name, some_of(names)),
        .subject = fmt::format("{} {}", part.kind, part.name),
        .advice = advice,
        .group = {name, "this recipe lacks what all its nearest siblings have, such as " + names.front(), advice}};
    reported_.emplace(std::pair(own.overlay, part), finding);
    inspection_.adopt(finding, own.route->reach());
  }

  Inspection& inspection_;
  std::vector<Relative> members_;
  std::vector<std::vector<Sibling>> siblings_;  // Of each member.
  std::map<Part, std::set<std::pair<std::size_t, std::string>>> seen_with_;
  std::map<std::pair<const tree::Layer*, Part>, Finding> reported_;
};

}  // namespace

void check_siblings(Inspection& inspection) {
  // What did not load, or is misspelt, would show as a lack.
  if (inspection.lost_files.empty() && inspection.dropped_components.empty()) Family(inspection).compare();
}

}  // namespace aicr::lint
