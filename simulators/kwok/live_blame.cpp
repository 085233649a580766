#include "simulators/kwok/live_blame.h"

#include <re2/re2.h>

#include <algorithm>

#include "harness/verdict/codes/codes.h"

namespace aicr::kwok {
namespace {

using kube::ObjectFinding;

// With the parts of each dotted one.
std::set<std::string> words_in(const std::string& text) {
  static const RE2 word(R"(([[:alnum:]](?:[[:alnum:]._/-]*[[:alnum:]])?))");
  std::set<std::string> words;
  re2::StringPiece rest(text);
  for (std::string found; RE2::FindAndConsume(&rest, word, &found);) {
    words.insert(lower(found));
    for (const std::string& part : split(lower(found), '.')) words.insert(part);
  }
  return words;
}

// The field of which `text` names the most: its key, the keys above it, and its value. Unknown if too little is named.
// Of two that are level, the longer name is less likely to be there by chance.
Location most_named_in(const Value& root, const std::string& text, std::size_t least) {
  const std::set<std::string> words = words_in(text);
  const auto is_named = [&](const std::string& word) {
    return word.size() > 3 && !has({"true", "false", "spec", "name", "namespace", "kind", "metadata"}, word) &&
           words.contains(lower(word));
  };
  Location found;
  std::pair<std::size_t, std::size_t> best{least, 0};
  yaml::walk(root, [&](const yaml::Path& path, const Value& value) {
    if (path.empty() || path.front() == "metadata" || path.front() == "kind" ||
        !(is_named(path.back()) || is_named(value.text())))
      return;
    Strings named = path;
    named.push_back(value.text());
    std::erase_if(named, std::not_fn(is_named));
    const std::pair score{named.size(), join(named, "").size()};
    const Location& key = yaml::get_path(root, {path.begin(), path.end() - 1}).where_key(path.back());
    const Location& where = value.is_map() && key.line > 0 ? key : value.where();
    if (score <= best || where.line == 0) return;
    best = score;
    found = where;
  });
  return found;
}

const Value& installed_object(const Stack& stack, const std::string& id) {
  static const Value none;
  const auto found =
      std::ranges::find(stack.content.objects, id, [](const auto& each) { return kube::id_of(each.object); });
  return found == stack.content.objects.end() ? none : found->object;
}

// That of the account's roles which has the most rules.
Value main_role_of(const Stack& stack, const std::string& account) {
  Value main;
  for (const operators::ReleaseObject& each : stack.content.objects) {
    if (!yaml::find_named(each.object["subjects"], account).exists()) continue;
    const std::string& kind = each.object["roleRef"]["kind"].text();
    const std::string space = kind == "Role" ? each.object["metadata"]["namespace"].text() : "";
    const Value& role = installed_object(stack, kube::id_of(kind, space, each.object["roleRef"]["name"].text()));
    if (!main.exists() || role["rules"].size() > main["rules"].size()) main = role;
  }
  return main;
}

void advise_on_denial(const Stack& stack, const bundle::Component& component, const ObjectFinding& problem,
                      Finding& finding) {
  const Value role = main_role_of(stack, problem.wanted_name());
  const std::string holder =
      role.exists() ? kube::Object(role).title() : "a role of the service account " + problem.wanted_name();
  if (role["rules"].where().line > 0) {
    finding.where = role.where_key("rules");
    finding.advice = "add that to " + holder;
    return;
  }
  if (const Location& values = component.values.all["rbac"].where(); values.line > 0) finding.where = values;
  finding.advice =
      fmt::format("the chart must grant that in {}, so correct its values, or pin a chart that fits the image", holder);
}

// A log names much that is not to blame, so more of it must fit.
Location place_of(const Stack& stack, const bundle::Component& component, const ObjectFinding& problem) {
  const bool is_about_resource = problem.code.is_any_of({"webhook-refused", "resource-failed", "work-not-done"});
  const Value& object = installed_object(stack, problem.object);
  const bool is_of_manifest = object["kind"].where().line > 0;
  const bool quotes_a_cause = is_about_resource || problem.code.is_any_of({"controller-exits", "hook-failed"});
  static const RE2 frame(R"(^.*?: (?:admission webhook "[^"]*" denied the request: )?)");
  std::string quote = problem.what;
  if (!RE2::Replace(&quote, frame, "")) quote.clear();
  Location named = most_named_in(is_of_manifest ? object : component.values.all, quote, is_about_resource ? 1 : 2);
  if (quotes_a_cause && named.known()) return named;
  if (is_of_manifest && problem.code != "model-differs") return object["kind"].where();
  if (is_about_resource && component.ref["valuesFile"].exists()) return component.ref["valuesFile"].where();
  return component.ref["version"].or_else(component.ref["name"]).where();
}

const char* advice_for(Code code) {
  if (code.is_any_of({"webhook-refused", "resource-failed", "work-not-done"})) return "correct what that names";
  if (code == "model-differs") return "keep a corrected copy of the model in operators/";
  return codes::kind_of(code) == codes::Kind::limit ? "" : "correct the values or the pin";
}

}  // namespace

Finding blame_live(const Stack& stack, const ObjectFinding& problem) {
  Finding finding = codes::rated({.code = problem.code,
                                  .where = stack.overlay,
                                  .message = std::string(trim(problem.object + " " + problem.what)),
                                  .component = problem.component,
                                  .subject = problem.subject.empty() ? problem.object : problem.subject,
                                  .advice = problem.advice.empty() ? advice_for(problem.code) : problem.advice});
  if (problem.is_minor) finding.severity = Severity::warning;
  const bundle::Component* component = stack.plan->component(problem.component);
  if (component == nullptr) return finding;
  if (problem.code.is_any_of({"operand-changed", "gpu-nodes-restart"})) {
    finding.where = {};
    finding.follows_from = {"image-changed", finding.subject};
    return finding;
  }
  finding.message = problem.component + ": " + finding.message;
  finding.where = place_of(stack, *component, problem);
  if (problem.code == "request-denied") advise_on_denial(stack, *component, problem, finding);
  return finding;
}

void link_consequences(Findings& findings) {
  // Each explains those after it.
  static const Strings order{"request-denied", "webhook-refused", "controller-exits",
                             "hook-failed",    "resource-failed", "controller-unsettled"};
  const auto rank = [](const Finding& finding) { return std::ranges::find(order, finding.code.str()) - order.begin(); };
  for (Finding& finding : findings) {
    const Finding* cause = &finding;
    for (const Finding& other : findings) {
      if (other.component == finding.component && other.severity == Severity::error && rank(other) < rank(*cause))
        cause = &other;
    }
    const bool is_a_cause =
        finding.code.is_any_of({"request-denied", "webhook-refused"}) || finding.severity == Severity::note;
    if (cause != &finding && !is_a_cause) finding.follows_from = {cause->code.str(), cause->subject};
  }
}

}  // namespace aicr::kwok
