#include <algorithm>

#include "harness/support/base/finding.h"
#include "harness/support/base/wording.h"
#include "harness/support/expression/expression.h"

namespace aicr::expression {
namespace {

using Op = Expression::Kind;

// It bounds the depth of the tree, and so of every recursion over it.
constexpr std::size_t most_tokens = 400;

Expression constant(Value value) {
  Location where = value.where();
  return {.kind = Op::literal, .where = std::move(where), .literal = std::move(value)};
}

class ExpressionParser {
 public:
  ExpressionParser(std::string_view text, Location where, Strings names, Functions own)
      : rest_(text), where_(std::move(where)), names_(std::move(names)), own_(own) {}

  // Reads up to `end`, or to the end of the text if that is empty.
  Expression parse_until(std::string_view end) {
    Expression expression = choice();
    if (!end.empty()) expect(end);
    if (end.empty() && !peek().empty()) refuse_token("an operator");
    check_names(expression);
    return expression;
  }

  std::string_view rest() const { return rest_; }

 private:
  [[noreturn]] void refuse(std::string message) const { fail("model-invalid", where_, std::move(message)); }

  [[noreturn]] void refuse_token(std::string_view wanted) {
    const std::string found = peek().empty() ? "its end" : fmt::format("'{}'", shorten(peek(), 30));
    refuse(fmt::format("the expression has {} where {} should be; correct it", found, wanted));
  }

  std::string_view peek() {
    while (!rest_.empty() && is_space(rest_.front())) rest_.remove_prefix(1);
    if (rest_.starts_with("==") || rest_.starts_with("!=")) return rest_.substr(0, 2);
    if (rest_.starts_with('\'')) {
      const std::size_t end = rest_.find('\'', 1);
      if (end == std::string_view::npos) refuse("a quoted text in the expression never ends; close it with '");
      return rest_.substr(0, end + 1);
    }
    std::size_t length = 0;
    while (length < rest_.size() && (is_alnum(rest_[length]) || rest_[length] == '_')) ++length;
    std::string_view after_character = rest_;
    if (length == 0 && !rest_.empty()) take_code_point(after_character);
    return rest_.substr(0, std::max(length, rest_.size() - after_character.size()));
  }

  std::string_view take() {
    if (++tokens_ > most_tokens) refuse("the expression is too long; name its parts with 'let'");
    const std::string_view token = peek();
    rest_.remove_prefix(token.size());
    return token;
  }

  bool accept(std::string_view token) { return peek() == token && !take().empty(); }

  void expect(std::string_view token) {
    if (!accept(token)) refuse_token(fmt::format("'{}'", token));
  }

  std::string word() {
    if (peek().empty() || !is_letter(peek().front())) refuse_token("a name or a value");
    return std::string(take());
  }

  template <typename... Operands>
  Expression node(Op kind, Operands... operands) const {
    Expression made{.kind = kind, .where = where_};
    (made.operands.push_back(std::move(operands)), ...);
    return made;
  }

  Expression choice() {
    Expression value = disjunction();
    if (!accept("if")) return value;
    Expression condition = disjunction();
    return node(Op::choice, std::move(condition), std::move(value), accept("else") ? choice() : Expression());
  }

  Expression chain(std::string_view token, Op kind, Expression (ExpressionParser::*operand)()) {
    Expression left = (this->*operand)();
    while (accept(token)) left = node(kind, std::move(left), (this->*operand)());
    return left;
  }

  Expression disjunction() { return chain("or", Op::either, &ExpressionParser::conjunction); }
  Expression conjunction() { return chain("and", Op::both, &ExpressionParser::negation); }
  Expression negation() { return accept("not") ? node(Op::negation, negation()) : comparison(); }
  Expression sum() { return chain("+", Op::sum, &ExpressionParser::path); }

  Expression comparison() {
    Expression left = sum();
    if (accept("==")) return node(Op::equal, std::move(left), sum());
    if (accept("!=")) return node(Op::unequal, std::move(left), sum());
    if (accept("in")) return node(Op::member, std::move(left), sum());
    return left;
  }

  Expression path() {
    Expression value = primary();
    while (peek() == "." || peek() == "[") {
      if (take() == ".") {
        value = node(Op::index, std::move(value), constant(word()));
      } else {
        value = node(Op::index, std::move(value), choice());
        expect("]");
      }
    }
    return value;
  }

  Expression primary() {
    if (accept("[")) return list();
    if (accept("{")) return map();
    if (accept("(")) {
      Expression inner = choice();
      expect(")");
      return inner;
    }
    if (const std::string_view token = peek(); token.starts_with('\''))
      return constant(Value(std::string(take().substr(1, token.size() - 2)), where_));
    if (const auto number = parse_integer(peek()))
      return constant(Value::integer(*number, where_, std::string(take())));
    const std::string name = word();
    if (name == "true" || name == "false") return constant(Value::boolean(name == "true", where_));
    if (accept("(")) return call(name);
    return {.kind = Op::variable, .where = where_, .name = name};
  }

  Expression call(const std::string& name) {
    Expression made = node(Op::call);
    Strings known;
    for (const Functions functions : {common_functions(), own_}) {
      for (const Function& function : functions) {
        if (function.name == name) made.function = &function;
        known.emplace_back(function.name);
      }
    }
    if (made.function == nullptr) refuse(fmt::format("there is no function '{}'; {}", name, suggest(name, known)));
    made.operands.push_back(choice());
    while (accept(",")) made.operands.push_back(choice());
    expect(")");
    if (made.operands.size() != made.function->arguments)
      refuse(fmt::format("'{}' takes {}; correct the call", name, count_of(made.function->arguments, "argument")));
    return made;
  }

  Expression list() {
    if (accept("]")) return node(Op::list);
    Expression made = node(Op::list, choice());
    if (peek() == "for") {
      made = clauses(std::move(made));
    } else {
      while (accept(",")) made.operands.push_back(choice());
    }
    expect("]");
    return made;
  }

  Expression map() {
    Expression made = node(Op::map);
    while (!accept("}")) {
      if (!made.operands.empty()) expect(",");
      made.operands.push_back(peek().starts_with('\'') ? primary() : constant(word()));
      expect(":");
      made.operands.push_back(choice());
    }
    return made;
  }

  // The `for` and `if` clauses that follow an item, each around the next.
  Expression clauses(Expression item) {
    if (accept("if")) {
      Expression condition = disjunction();
      return node(Op::choice, std::move(condition), clauses(std::move(item)), Expression());
    }
    if (!accept("for")) return item;
    std::string name = word();
    expect("in");
    Expression source = disjunction();
    Expression loop = node(Op::loop, std::move(source), clauses(std::move(item)));
    loop.name = std::move(name);
    return loop;
  }

  void check_names(const Expression& expression) {
    if (expression.kind == Op::variable && !has(names_, expression.name))
      refuse(fmt::format("nothing is called '{}' here; {}", expression.name, suggest(expression.name, names_)));
    if (expression.kind != Op::loop) {
      for (const Expression& operand : expression.operands) check_names(operand);
      return;
    }
    check_names(expression.operands[0]);
    names_.push_back(expression.name);
    check_names(expression.operands[1]);
    names_.pop_back();
  }

  std::string_view rest_;
  Location where_;
  Strings names_;
  Functions own_;
  std::size_t tokens_ = 0;
};

Expression parse_text(const Value& form, const Strings& names, Functions own) {
  Expression text{.kind = Op::text, .where = form.where()};
  std::string_view rest = trim(form.text());
  if (!contains(rest, "${")) return constant(form);
  while (!rest.empty()) {
    const std::size_t start = std::min(rest.find("${"), rest.size());
    if (start > 0) {
      text.operands.push_back(constant(rest.substr(0, start)));
      rest.remove_prefix(start);
      continue;
    }
    ExpressionParser parser(rest.substr(2), form.where(), names, own);
    text.operands.push_back(parser.parse_until("}"));
    rest = parser.rest();
  }
  if (text.operands.size() == 1) return std::move(text.operands.front());
  return text;
}

}  // namespace

Expression parse_expression(const Value& text, const Strings& names, Functions own) {
  if (!text.exists()) return {};
  if (trim(text.text()).starts_with("${"))
    fail("model-invalid", text.where(), "this field is an expression already; write it without ${ }");
  return ExpressionParser(text.text(), text.where(), names, own).parse_until("");
}

Expression parse_form(const Value& form, const Strings& names, Functions own) {
  if (form.is_string()) return parse_text(form, names, own);
  if (!form.is_list() && !form.is_map()) return constant(form);
  Expression made{.kind = form.is_list() ? Op::list : Op::map, .where = form.where()};
  for (const Value& item : form.items()) made.operands.push_back(parse_form(item, names, own));
  for (const Entry& entry : form.entries()) {
    made.operands.push_back(parse_text(Value(entry.key, entry.where), names, own));
    made.operands.push_back(parse_form(entry.value, names, own));
  }
  const bool is_constant = std::all_of(made.operands.begin(), made.operands.end(),
                                       [](const Expression& operand) { return operand.kind == Op::literal; });
  if (!is_constant) return made;
  Variables none;
  return constant(evaluate(made, none));
}

}  // namespace aicr::expression
