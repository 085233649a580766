// The language of rules and operator models: expressions, and YAML with `${expression}` in it.
// docs/reference.md describes it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/support/base/limits.h"
#include "harness/support/yaml/value.h"

namespace aicr::expression {

struct Function {
  std::string_view name;
  std::size_t arguments;
  Value (*apply)(const Values& arguments, const Location& where);
};
using Functions = std::span<const Function>;
// Those that every expression can call.
Functions common_functions();

struct Expression {
  enum class Kind {
    literal,
    variable,
    call,
    index,     // Container, key.
    negation,  // Operand.
    both,      // Left, right; and so the next five.
    either,
    equal,
    unequal,
    member,
    sum,
    choice,  // Condition, then, otherwise.
    list,    // Items.
    map,     // Key, value, key, value...
    text,    // Parts.
    loop,    // List, body. It binds `name`, and joins the lists that the body gives.
  };

  Kind kind = Kind::literal;
  Location where{};
  std::vector<Expression> operands{};
  Value literal{};
  std::string name{};
  const Function* function = nullptr;

  bool is_absent() const { return kind == Kind::literal && !literal.exists(); }
};

// These throw Error, at the line, for bad syntax or a variable that is not among `names`.
// `own` are further functions, which must last.
Expression parse_expression(const Value& text, const Strings& names, Functions own = {});
Expression parse_form(const Value& form, const Strings& names, Functions own = {});

// The last of a name counts.
using Variables = std::vector<std::pair<std::string_view, Value>>;

// What is missing reads as absent. A value that is only copied keeps its location. Throws Error past a limit.
Value evaluate(const Expression& expression, Variables& variables);

// The steps that several evaluations may take between them. A step over a long list or text counts as many.
class Budget {
 public:
  explicit Budget(std::size_t steps = limits::expression_steps) : left_(steps) {}
  // Throws Error once it is used up.
  void spend(std::size_t steps, const Location& where);

 private:
  std::size_t left_;
};

Value evaluate(const Expression& expression, Variables& variables, Budget& budget);

// Anything but absent, null, false, 0 and what is empty.
bool is_set(const Value& value);

// Throws Error if an expression would build this many bytes or items.
void require_modest(std::size_t size, const Location& where);

}  // namespace aicr::expression
