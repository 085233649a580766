#include "harness/kube/health/assertion.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <optional>

#include "harness/kube/health/functions.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/json.h"

namespace aicr::health {

// A key, or a string value: `~index.(expression)->binding`, of which all but the middle is optional.
struct Projection {
  std::string written{};
  std::string text{};  // The field's name, or the literal.
  std::optional<jmespath::Expression> expression{};
  bool for_each = false;
  std::string index_name{};
  std::string binding{};
};

struct Branch {
  Projection key{};  // Of an entry of a map.
  Location where{};
  Value expected{};
  std::optional<jmespath::Expression> computed{};  // In place of a scalar `expected`.
  std::vector<Branch> children{};
};

namespace {

using jmespath::Failure;

jmespath::Expression compile(const std::string& text, const Location& where) {
  try {
    jmespath::Expression expression(text);
    for (const std::string& name : expression.functions()) {
      if (is_listed("otherFunctions", name))
        throw Unusable{.is_supported = false, .where = where, .problem = fmt::format("the function {}()", name)};
      if (!chainsaw_functions().contains(name))
        throw Unusable{.where = where, .problem = fmt::format("Chainsaw has no function {}()", name)};
    }
    return expression;
  } catch (const Failure& failure) {
    if (failure.kind() == Failure::Kind::too_large)
      throw Unusable{.is_supported = false, .where = where, .problem = "an expression of this size"};
    throw Unusable{.where = where, .problem = fmt::format("the expression does not parse: {}", failure.what())};
  }
}

// The patterns are kyverno-json's grammar, in its order.
Projection read_projection(const std::string& written, const Location& where) {
  static const RE2 each(R"(~(\w+)?\.(.*))");
  static const RE2 bound(R"((.*)\s*->\s*(\w+))");
  static const RE2 escaped(R"(\\(.+)\\)");
  static const RE2 bracketed(R"(\((?:(\w+);)?(.+)\))");
  Projection projection{.written = written, .text = written};
  std::string inner;
  std::string language;
  projection.for_each = RE2::FullMatch(projection.text, each, &projection.index_name, &inner);
  if (projection.for_each) projection.text = inner;
  if (RE2::FullMatch(projection.text, bound, &inner, &projection.binding)) projection.text = inner;
  if (RE2::FullMatch(projection.text, escaped, &inner)) {
    projection.text = inner;
  } else if (RE2::FullMatch(projection.text, bracketed, &language, &inner)) {
    projection.text = inner;
    if (language == "cel") throw Unusable{.is_supported = false, .where = where, .problem = "an expression in CEL"};
    if (language.empty() || language == "jp" || language == "default") projection.expression = compile(inner, where);
  }
  return projection;
}

Branch read_branch(const Value& tree, const Location& where) {
  Branch branch{.where = where, .expected = tree};
  for (const Value& item : tree.items()) branch.children.push_back(read_branch(item, item.where()));
  for (const Entry& entry : tree.entries()) {
    const Location& line = tree.where_key(entry.key);
    branch.children.push_back(read_branch(entry.value, line));
    branch.children.back().key = read_projection(entry.key, line);
  }
  if (!tree.is_string()) return branch;
  const Projection value = read_projection(tree.text(), where);
  if (value.for_each || !value.binding.empty())
    throw Unusable{.where = where, .problem = "a value can neither iterate with `~` nor bind with `->`"};
  branch.expected = value.text;
  branch.computed = value.expression;
  return branch;
}

std::string shown(const Value& value) { return shorten(yaml::to_json(value), 60); }

[[noreturn]] void engine_error(const std::string& problem) { throw Failure(Failure::Kind::evaluation, problem); }

// Unlike `==` in an expression, this compares numbers by value, takes a map for a subset, and errs on unlike types.
bool fits(const Value& expected, const Value& actual) {
  if (expected.is_nothing() || (expected.is_scalar() && actual.is_nothing()))
    return expected.is_nothing() && actual.is_nothing();
  if (expected.is_number() && actual.is_number()) return expected.as_real() == actual.as_real();
  if (jmespath::is_text(expected) && jmespath::is_text(actual)) return expected.text() == actual.text();
  if (expected.kind() != actual.kind())
    engine_error(fmt::format("{} is compared with {}", describe(expected.kind()), describe(actual.kind())));
  if (expected.is_list())
    return std::equal(expected.items().begin(), expected.items().end(), actual.items().begin(), actual.items().end(),
                      fits);
  return expected.text() == actual.text() &&
         std::all_of(expected.entries().begin(), expected.entries().end(), [&](const Entry& entry) {
           return actual[entry.key].exists() && fits(entry.value, actual[entry.key]);
         });
}

// What a comparison is worth beside another: a certain result outranks any that is in doubt.
int rank_of(Comparison::State state, Certainty certainty) {
  if (state == Comparison::State::matches) return static_cast<int>(certainty);
  if (state == Comparison::State::unsupported) return 4;
  if (certainty != Certainty::certain) return 3;
  return state == Comparison::State::differs ? 5 : 6;
}

class Walk {
 public:
  explicit Walk(const CertaintyOfRead& certainty_of) {
    context_.functions = &chainsaw_functions();
    if (!certainty_of) return;
    context_.on_read = [this, &certainty_of](const Value& holder, std::string_view key) {
      certainty_ = std::max(certainty_, certainty_of(holder, key));
    };
  }

  Comparison run(const Branch& root, const Value& object) {
    try {
      visit(root, object);
    } catch (const Failure& failure) {
      record(Comparison::State::unsupported, root, [&] { return failure.what(); });
    }
    return result_;
  }

 private:
  // `detail` is worded only if it is kept, as most comparisons differ and nobody asks why.
  template <typename Detail>
  void record(Comparison::State state, const Branch& branch, const Detail& detail) {
    if (rank_of(state, certainty_) <= rank_of(result_.state, result_.certainty)) return;
    result_ = {.state = state,
               .certainty = certainty_,
               .where = branch.where,
               .key = path_.empty() ? "" : path_.back(),
               .detail = detail()};
  }

  std::string place() const {
    Strings keys;
    for (const std::string& key : path_) keys.push_back(shorten(key, 80));
    return join(keys, ".");
  }

  void differ(const Branch& branch, const Value& actual, const std::string& wanted) {
    record(Comparison::State::differs, branch, [&] {
      return fmt::format("{} is {}, not {}", place(), actual.exists() ? shown(actual) : "absent", wanted);
    });
  }

  void visit(const Branch& branch, const Value& actual) {
    context_.spend(1);
    const Value& expected = branch.expected;
    if (expected.is_map() && expected.size() > 0) {
      const std::size_t bound = context_.variables.size();
      for (const Branch& child : branch.children) visit_entry(child, actual);
      context_.variables.resize(bound);
    } else if (expected.is_map() || expected.is_list()) {
      visit_list(branch, actual);
    } else {
      const Value wanted = branch.computed ? branch.computed->search(actual, context_) : expected;
      if (!fits(wanted, actual)) differ(branch, actual, shown(wanted));
    }
    record(Comparison::State::matches, branch, [&] { return place(); });
  }

  // An empty map asks only for something other than null.
  void visit_list(const Branch& branch, const Value& actual) {
    if (actual.is_nothing()) return differ(branch, actual, std::string(describe(branch.expected.kind())));
    if (branch.expected.is_map()) return;
    if (!actual.is_list()) engine_error(fmt::format("a list is compared with {}", describe(actual.kind())));
    if (actual.size() != branch.children.size())
      return differ(branch, actual, "a list of " + count_of(branch.children.size(), "item"));
    for (std::size_t i = 0; i < actual.size(); ++i) visit(branch.children[i], actual.items()[i]);
  }

  void visit_entry(const Branch& branch, const Value& holder) {
    const Certainty inherited = certainty_;
    path_.push_back(branch.key.written);
    try {
      follow(branch, holder);
    } catch (const Failure& failure) {
      if (failure.kind() == Failure::Kind::too_large) throw;
      const Comparison::State state =
          failure.kind() == Failure::Kind::evaluation ? Comparison::State::errs : Comparison::State::unsupported;
      record(state, branch, [&] { return failure.what(); });
    }
    path_.pop_back();
    certainty_ = inherited;
  }

  void follow(const Branch& branch, const Value& holder) {
    const Projection& key = branch.key;
    const Value value = key.expression ? key.expression->search(holder, context_) : field(holder, key.text);
    if (!value.exists()) return record(Comparison::State::differs, branch, [&] { return place() + " is absent"; });
    if (!key.binding.empty()) context_.variables.push_back({key.binding, value});
    if (!key.for_each) return visit(branch, value);
    if (!value.is_list() && !value.is_map())
      engine_error(fmt::format("`~` needs a list or a map, and is given {}", describe(value.kind())));
    for (std::size_t i = 0; i < value.size(); ++i) {
      const std::size_t bound = context_.variables.size();
      context_.variables.push_back({key.index_name, value.is_list() ? Value::count(i) : value.entries()[i].key});
      visit(branch, value.is_list() ? value.items()[i] : value.entries()[i].value);
      context_.variables.resize(bound);
    }
    record(Comparison::State::matches, branch, [&] { return place(); });
  }

  Value field(const Value& holder, const std::string& name) const {
    if (holder.is_nothing()) return {};
    if (!holder.is_map()) engine_error(fmt::format("'{}' is asked of {}", name, describe(holder.kind())));
    if (context_.on_read) context_.on_read(holder, name);
    return holder[name];
  }

  jmespath::Context context_;
  Strings path_;
  Certainty certainty_ = Certainty::certain;
  Comparison result_;
};

}  // namespace

Assertion::Assertion(const Value& tree) : root_(std::make_shared<const Branch>(read_branch(tree, tree.where()))) {}

Comparison Assertion::compare(const Value& object, const CertaintyOfRead& certainty_of) const {
  return Walk(certainty_of).run(*root_, object);
}

bool is_expression(std::string_view text) { return text.starts_with('(') && text.ends_with(')'); }

}  // namespace aicr::health
