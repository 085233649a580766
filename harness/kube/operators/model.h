// One operator's model, read and checked. data/schema.yaml lists the fields, and docs/reference.md explains them.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "harness/kube/operators/effects.h"
#include "harness/support/expression/expression.h"

namespace aicr::operators {

using expression::Expression;

// What a model's expressions can call, besides the common functions.
expression::Functions model_functions();

// `each`, `let` and `when`: how often an entry applies, and with which variables.
struct Scope {
  Expression each{};
  std::vector<std::pair<std::string, Expression>> lets{};  // In the order written.
  Expression when{};
};

// An entry of a rule. `form` gives its other fields.
struct Clause {
  Scope scope{};
  Expression form{};
};

// Runs `action` once for each time that the scope applies, with its variables bound.
void within(const Scope& scope, expression::Variables& variables, expression::Budget& budget,
            const std::function<void()>& action);

struct MakeClause {
  Clause clause{};
  std::vector<Clause> nodes{};  // What its pods do to their nodes.
};

struct ObjectSelector {
  std::string group{};
  std::string kind{};  // Empty if the model gives no selector.
  Strings names{};
};

struct Rule {
  ObjectSelector subject{};
  Scope scope{};
  std::vector<Clause> complaints{};
  std::vector<MakeClause> make{};
  std::vector<Clause> nodes{};
  Expression status{};
};

struct Model {
  std::string name{};
  std::string digest{};
  ObjectSelector workload{};  // The operator's own.
  std::vector<Rule> rules{};
  std::string rules_text{};            // What they say, without comments and layout.
  std::vector<ObjectSelector> runs{};  // The workloads that the live lane runs.
  std::vector<Clause> work{};          // What it gives them to do.
  Value document{};                    // For the fields that are plain data.

  std::string rules_digest() const;
};

// Throws Error, at the line.
Model read_model(const SourcePtr& source);

// Throws Error for any other word.
kube::Belongs belongs_named(const Value& word);
}  // namespace aicr::operators
