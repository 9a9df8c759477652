#pragma once

#include <cmath>
#include <cstddef>
#include <foldwise/core/detail/sort.hpp>
#include <foldwise/model/baseline_hazard.hpp>
#include <foldwise/model/linear_score.hpp>
#include <foldwise/model/steps.hpp>
#include <foldwise/table/new_rows.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

namespace detail {

/// The mean of `value(item)`, summed in order.
template <class Item, class Value>
[[nodiscard]] auto mean_over(const std::vector<Item>& items, const Value& value) {
  auto sum = value(items.front());
  for (std::size_t k = 1; k < items.size(); ++k) sum += value(items[k]);
  sum /= static_cast<double>(items.size());
  return sum;
}

/// The terms that any of the models selects, each once.
template <class M>
[[nodiscard]] std::vector<std::string> selected_by_any(const std::vector<M>& models) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const M& model : models)
    for (const std::string& name : model.selected())
      if (seen.insert(name).second) names.push_back(name);
  return names;
}

}  // namespace detail

/// Any built-in model as plain data: steps, then a linear score, then for survival a baseline hazard. It holds nothing
/// per row.
struct FrozenModel {
  std::vector<Step> steps{};
  LinearScore score{};
  BaselineHazard baseline{};
  /// After multiple imputation: the models whose predictions are averaged. `score` then holds only their schema.
  std::vector<FrozenModel> members{};
  std::vector<double> horizons{};  ///< The times at which it was validated, if whoever saved it said so.
  /// Columns whose coefficient tends to infinity. Scores still rank rows, but risks mean nothing, so it cannot be
  /// saved.
  std::vector<std::string> infinite{};

  /// The predictors that it asks for.
  [[nodiscard]] const Schema& schema() const { return steps.empty() ? score.schema : detail::input_of(steps.front()); }

  /// The names of the terms that a prediction depends on: those selected, and those that normalise or impute them.
  [[nodiscard]] std::set<std::string> needs() const {
    const std::vector<std::string> used = selected();
    std::set<std::string> needed(used.begin(), used.end());
    for (const FrozenModel& member : members) needed.merge(member.needs());
    const auto add = [&](const auto& step) {
      if constexpr (requires { step.add_needs(needed); }) step.add_needs(needed);
    };
    for (std::size_t k = steps.size(); k > 0; --k) std::visit(add, steps[k - 1]);
    return needed;
  }

  /// A table's rows, as this model takes them. Columns are matched by name, and only those that it `needs` are read.
  [[nodiscard]] Predictors predictors(const Table& table, const NewRowColumns& columns = {}) const {
    return detail::new_rows(table, schema(), needs(), columns);
  }

  [[nodiscard]] Eigen::VectorXd predict(const Table& table, const NewRowColumns& columns = {}) const {
    return predict(predictors(table, columns));
  }

  /// The columns that the score sees.
  [[nodiscard]] Predictors transform(Predictors x) const {
    for (const Step& step : steps) x = std::visit([&](const auto& each) { return each.apply(x); }, step);
    return x;
  }

  [[nodiscard]] Eigen::VectorXd predict(const Predictors& given) const {
    const Predictors x = transform(given);
    if (members.empty()) return score.predict(x);
    return detail::mean_over(members, [&](const FrozenModel& member) { return member.predict(x); });
  }

  [[nodiscard]] Eigen::MatrixXd survival(const Predictors& given, const std::vector<double>& times) const {
    const Predictors x = transform(given);
    if (!members.empty())
      return detail::mean_over(members, [&](const FrozenModel& member) { return member.survival(x, times); });

    return baseline.survival(score.predict(x), x.stratum(), times);
  }

  /// The values that the model needs and that lie outside their training range, by row. A gene's is its expression.
  [[nodiscard]] std::vector<OutOfRange> out_of_range(Predictors x) const {
    std::vector<OutOfRange> found;
    const auto look = [&](const auto& step) {
      if constexpr (requires { step.find_out_of_range(x, found); })
        step.find_out_of_range(conform(x, step.schema), found);
      x = step.apply(x);
    };
    for (const Step& step : steps) std::visit(look, step);
    x = conform(x, score.schema);
    for (Index k = 0; k < score.range.cols(); ++k) {
      const Index column = detail::at(score.columns, k);
      const Term& term = score.schema.term(score.schema.term_of(column));
      if (term.sources.empty())
        detail::find_out_of_range(x, column, score.range(0, k), score.range(1, k), false, found);
    }
    for (const FrozenModel& member : members)
      for (OutOfRange& each : member.out_of_range(x)) found.push_back(std::move(each));
    const std::set<std::string> needed = needs();
    std::set<std::pair<Index, std::string>> seen;
    std::erase_if(found, [&](const OutOfRange& each) {
      return !needed.contains(each.term) || !seen.emplace(each.row, each.term).second;
    });
    detail::sort_by(found, [](const OutOfRange& each) { return static_cast<double>(each.row); });
    return found;
  }

  /// The terms that it needs and that some of these rows lack, each with the number of such rows. A non-detect is no
  /// gap.
  [[nodiscard]] std::vector<std::pair<std::string, Index>> gaps(const Predictors& x) const {
    const std::set<std::string> needed = needs();
    std::vector<std::pair<std::string, Index>> result;
    for (const Term& term : x.schema().terms()) {
      if (!needed.contains(term.name) || detail::serves_cq(x.schema(), term)) continue;
      const Eigen::VectorXd values = x.column(term.name);
      const Eigen::VectorXd undetected =
          detail::is_raw_cq(x.schema(), term.name) ? x.column(undetected_term(term.name).name) : Eigen::VectorXd();
      Index lacking = 0;
      for (Index i = 0; i < x.rows(); ++i)
        lacking += std::isnan(values[i]) && !(undetected.size() > 0 && undetected[i] > 0) ? 1 : 0;
      if (lacking > 0) result.emplace_back(term.name, lacking);
    }
    return result;
  }

  /// One for each column of `score.schema`. Members' are averaged, with 0 where one leaves a column out.
  [[nodiscard]] Eigen::VectorXd coefficients() const {
    if (members.empty()) return score.coefficients();
    return detail::mean_over(members, [&](const FrozenModel& member) { return member.coefficients_in(score.schema); });
  }

  [[nodiscard]] std::vector<std::string> selected() const {
    return members.empty() ? score.selected() : detail::selected_by_any(members);
  }
  [[nodiscard]] FrozenModel freeze() const { return *this; }

 private:
  [[nodiscard]] Eigen::VectorXd coefficients_in(const Schema& wider) const {
    const Eigen::VectorXd own = coefficients();
    Eigen::VectorXd result = Eigen::VectorXd::Zero(wider.columns());
    for (Index t = 0; const Term& term : score.schema.terms()) {
      if (!wider.has(term.name) || wider.term(wider.find(term.name, "")) != term)
        detail::refuse(
            "the averaged models use ", detail::quote(term.name),
            ", which is no column of the imputed data, so their coefficients have no mean; read each model's own");
      result.segment(wider.first_column(wider.find(term.name, "")), term.width()) =
          own.segment(score.schema.first_column(t++), term.width());
    }
    return result;
  }
};

}  // namespace foldwise
