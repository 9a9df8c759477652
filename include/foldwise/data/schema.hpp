#pragma once

#include <algorithm>
#include <cstdint>
#include <foldwise/core/detail/text.hpp>
#include <foldwise/core/error.hpp>
#include <foldwise/core/limits.hpp>
#include <foldwise/core/types.hpp>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace foldwise {

/// One covariate. A number is one column; a category is an indicator column for each level but the first.
struct Term {
  /// A term that is no predictor serves the normalisation of a gene's raw Cq.
  enum class Role : std::uint8_t {
    predictor,
    undetected,  ///< 1 where its source was run and not detected. The source is then missing.
    calibrator,  ///< A calibrator's Cq, on the plate where the row's was measured.
  };

  std::string name{};
  std::vector<std::string> levels{};   ///< Empty for a number.
  std::vector<std::string> sources{};  ///< The terms that a transform made this one from; empty for an original.
  Role role = Role::predictor;

  [[nodiscard]] bool categorical() const { return !levels.empty(); }
  [[nodiscard]] Index width() const { return categorical() ? std::ssize(levels) - 1 : 1; }
  bool operator==(const Term&) const = default;
};

/// What the columns of a predictor matrix mean. Copies share one immutable body.
class Schema {
 public:
  /// Numeric columns named x1, x2, ... The names are made on first use, which most fits on a bare matrix never reach.
  explicit Schema(Index columns = 0) : body_(std::make_shared<Body>()) { body_->columns = columns; }

  // NOLINTBEGIN(google-explicit-constructor): names and terms are passed as they are
  Schema(std::vector<Term> terms) : Schema() {
    for (const Term& term : terms) {
      if (std::ssize(term.levels) > most_levels)
        detail::refuse_value("the number of levels of " + detail::quote(term.name), term.levels.size(),
                             detail::concat("be at most ", most_levels));
      body_->columns += term.width();
    }
    detail::require_column_count(body_->columns);
    std::call_once(body_->indexed, [&] { body_->index(std::move(terms)); });
  }
  Schema(const std::vector<std::string>& names) : Schema(numeric_terms(names)) {}
  Schema(std::initializer_list<std::string> names) : Schema(numeric_terms(names)) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] Index columns() const { return body_->columns; }
  [[nodiscard]] const std::vector<Term>& terms() const { return body().terms; }
  [[nodiscard]] Index term_count() const { return std::ssize(terms()); }
  [[nodiscard]] const Term& term(Index term) const { return detail::at(terms(), term); }
  [[nodiscard]] Index term_of(Index column) const { return detail::at(body().term_of_column, column); }
  [[nodiscard]] Index first_column(Index term) const { return detail::at(body().first_column, term); }

  /// The positions of the categorical terms.
  [[nodiscard]] const Positions& categorical_terms() const { return body_->categorical; }

  /// The position of the term that marks the non-detects of this one, if it holds raw Cq.
  [[nodiscard]] std::optional<Index> undetected_mark(const std::string& name) const {
    const auto found = body_->mark_by_name.find(name);
    return found == body_->mark_by_name.end() || !has(name) ? std::nullopt : std::optional(found->second);
  }

  [[nodiscard]] std::vector<std::string> term_names() const {
    std::vector<std::string> names;
    for (const Term& each : terms()) names.push_back(each.name);
    return names;
  }

  /// "age", or "sex=male" for an indicator.
  [[nodiscard]] std::string column_name(Index column) const {
    const Index owner = term_of(column);
    const Term& its = term(owner);
    return its.categorical() ? its.name + '=' + detail::at(its.levels, column - first_column(owner) + 1) : its.name;
  }

  [[nodiscard]] std::vector<std::string> column_names(const Positions& columns) const {
    std::vector<std::string> names;
    for (const Index column : columns) names.push_back(column_name(column));
    return names;
  }

  [[nodiscard]] bool has(const std::string& name) const { return body().by_name.contains(name); }

  /// The position of the term called `name`. `wanted_by` begins the message if there is none.
  [[nodiscard]] Index find(const std::string& name, std::string_view wanted_by) const {
    const auto found = body().by_name.find(name);
    if (found == body().by_name.end())
      detail::refuse({"no_such_term", std::string(name)}, wanted_by, " needs the predictor ", detail::quote(name),
                     ", which the data lack; they have ", terms().empty() ? "none" : detail::listed(term_names()));
    return found->second;
  }

  /// The original terms behind `columns`, each once.
  [[nodiscard]] std::vector<std::string> sources_of(const Positions& columns) const {
    std::vector<std::string> names;
    std::set<std::string_view> seen;
    const auto add = [&](const std::string& name) {
      if (seen.insert(name).second) names.push_back(name);
    };
    for (const Index column : columns) {
      const Term& its = term(term_of(column));
      if (its.sources.empty()) add(its.name);
      std::for_each(its.sources.begin(), its.sources.end(), add);
    }
    return names;
  }

  bool operator==(const Schema& other) const { return body_ == other.body_ || terms() == other.terms(); }

 private:
  struct Body {
    Index columns = 0;
    std::once_flag indexed;
    std::vector<Term> terms;
    Positions term_of_column, first_column, categorical;
    std::unordered_map<std::string, Index> by_name, mark_by_name;

    void index(std::vector<Term> given) {
      terms = std::move(given);
      by_name.reserve(terms.size());
      for (const Term& term : terms) {
        const Index position = std::ssize(first_column);
        if (term.levels.size() == 1)
          detail::refuse({"one_level", term.name}, "the term ", detail::quote(term.name),
                         " has one level; give it at least two");
        if (!by_name.emplace(term.name, position).second)
          detail::refuse({"duplicate_name", term.name}, "two predictors are named ", detail::quote(term.name),
                         "; rename one");
        if (term.categorical()) categorical.push_back(position);
        if (term.role == Term::Role::undetected && term.sources.size() == 1)
          mark_by_name.emplace(term.sources.front(), position);
        first_column.push_back(std::ssize(term_of_column));
        term_of_column.insert(term_of_column.end(), static_cast<std::size_t>(term.width()), position);
      }
    }
  };

  static std::vector<Term> numeric_terms(const std::vector<std::string>& names) {
    std::vector<Term> terms;
    terms.reserve(names.size());
    for (const std::string& name : names) terms.push_back({.name = name});
    return terms;
  }

  [[nodiscard]] const Body& body() const {
    std::call_once(body_->indexed, [&] {
      auto terms = detail::filled<Term>(columns());
      for (Index j = 0; j < columns(); ++j) detail::at(terms, j).name = detail::concat('x', j + 1);
      body_->index(std::move(terms));
    });
    return *body_;
  }

  std::shared_ptr<Body> body_;
};

}  // namespace foldwise
