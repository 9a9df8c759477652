#pragma once

#include <cmath>
#include <foldwise/model/product_step.hpp>
#include <foldwise/regression/lars.hpp>
#include <foldwise/regression/outcome.hpp>
#include <optional>
#include <string>
#include <vector>

namespace foldwise {

/// The most values that a matrix of squares and products may hold: 2 GB.
inline constexpr Index most_product_values = 250'000'000;

/// The first stage of two-stage LARS. It follows the method's path, and gives the kept terms, the columns that the path
/// picked, and those columns' squares and pairwise products.
template <class Method>
struct SecondOrderTerms {
  Method method{};
  std::optional<int> max_terms{};  ///< The path stops at so many columns. Without it, it goes to saturation.

  [[nodiscard]] ProductStep fit(const RegressionData& train) const {
    if (max_terms && *max_terms < 1)
      detail::refuse_value("max_terms", *max_terms, "be at least 1, or std::nullopt for no limit");
    const Schema& schema = train.schema();
    const LarsPath path = method.trace(train, {.columns = max_terms.value_or(train.columns() + 1)});
    const LinearScore first_stage = path.at_fraction(1).freeze().score;
    const Eigen::VectorXd weights = detail::column_weights(schema, method.keep, {}, Method::name());

    ProductStep step{.schema = schema};
    std::vector<Term> terms;
    for (const Index j : detail::unpenalized_columns(weights)) {
      if (schema.first_column(schema.term_of(j)) == j) terms.push_back(schema.term(schema.term_of(j)));
      step.columns.push_back({j});
    }
    const Index kept = std::ssize(step.columns);
    for (Index k = 0; k < first_stage.slope.size(); ++k) {
      const Index j = detail::at(first_stage.columns, k);
      if (weights[j] == 0) continue;
      terms.push_back({.name = schema.column_name(j), .sources = schema.sources_of({j})});
      const Eigen::VectorXd values = train.column(j);
      if (std::pow(values.maxCoeff() - values.minCoeff(), 2) > largest_value)
        throw Error({"bad_value", schema.column_name(j)},
                    detail::concat(detail::quote(schema.column_name(j)), " is too large to square; rescale it"));
      step.columns.push_back({j, first_stage.centre[k], values.minCoeff(), values.maxCoeff()});
    }
    const Index picked = std::ssize(step.columns) - kept;
    if (picked * (picked + 1) / 2 > most_product_values / train.rows())
      detail::refuse({"too_large"}, "the squares and products of ", picked, " columns in ", train.rows(),
                     " rows would take over 2 GB; lower max_terms");
    std::vector<std::string> factors;  // such as "(age - 61.5)"
    factors.reserve(step.columns.size());
    for (const auto& [column, centre, lowest, highest] : step.columns) {
      const std::string less = detail::concat(centre < 0 ? " + " : " - ", detail::significant(std::abs(centre), 6));
      factors.push_back(detail::concat('(', schema.column_name(column),
                                       std::abs(centre) > 1e-9 * (highest - lowest) ? less : "", ')'));
    }
    const auto centred = [&](Index k) { return detail::at(factors, k); };
    for (Index a = kept; a < kept + picked; ++a) {
      for (Index b = a; b < kept + picked; ++b) {
        step.pairs.emplace_back(a, b);
        terms.push_back(
            {.name = a == b ? centred(a) + "^2" : centred(a) + "*" + centred(b),
             .sources = schema.sources_of({detail::at(step.columns, a).column, detail::at(step.columns, b).column})});
      }
    }
    step.result = Schema(std::move(terms));
    return step;
  }
};

}  // namespace foldwise
