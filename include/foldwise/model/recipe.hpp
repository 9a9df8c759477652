#pragma once

#include <cmath>
#include <foldwise/data/schema.hpp>
#include <set>
#include <string>
#include <utility>

namespace foldwise {

/// A model's formula, as its steps write it: each only for the terms that the model needs.
class Recipe {
 public:
  explicit Recipe(std::set<std::string> needed) : needed_(std::move(needed)) {}

  std::string text;

  /// The parts are text and numbers.
  template <class... Parts>
  void line(const Parts&... parts) {
    text += detail::printable(detail::concat(parts...)) + '\n';
  }

  [[nodiscard]] bool needs(const Schema& schema, Index column) const {
    return needed_.contains(schema.sources_of({column}).front());
  }

  /// Six digits keep a score right to about 1e-5.
  [[nodiscard]] static std::string number(double value) { return detail::significant(value, 6); }

  /// " + 0.5" or " - 0.5".
  [[nodiscard]] static std::string addend(double value) {
    return (value < 0 ? " - " : " + ") + number(std::abs(value));
  }

  [[nodiscard]] static std::string range(double lowest, double highest) {
    return detail::concat('[', number(lowest), ", ", number(highest), ']');
  }

  /// "age", or "[sex is male]".
  [[nodiscard]] static std::string column(const Schema& schema, Index position) {
    const Term& term = schema.term(schema.term_of(position));
    if (!term.categorical()) return term.name;
    return detail::concat('[', term.name, " is ",
                          detail::at(term.levels, position - schema.first_column(schema.term_of(position)) + 1), ']');
  }

 private:
  std::set<std::string> needed_;
};

}  // namespace foldwise
