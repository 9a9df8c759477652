#pragma once

#include <cstddef>
#include <foldwise/model/baseline_hazard.hpp>
#include <foldwise/model/linear_score.hpp>
#include <foldwise/model/steps.hpp>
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

  /// The predictors that it asks for.
  [[nodiscard]] const Schema& schema() const {
    if (steps.empty()) return score.schema;
    return std::visit([](const auto& step) -> const Schema& { return step.schema; }, steps.front());
  }

  /// The columns that the score sees.
  [[nodiscard]] Predictors transform(Predictors x) const {
    for (const Step& step : steps) x = applied(step, x);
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
    if (baseline.strata.empty())
      detail::refuse("a model of a continuous outcome has no survival curves; use predict()");
    return baseline.survival(score.predict(x), x.stratum(), times);
  }

  /// The values of `x` that a curved term clamps to its training range when it predicts.
  [[nodiscard]] std::vector<Clamped> clamped(Predictors x) const {
    std::vector<Clamped> found;
    const auto add = [&](const std::vector<Clamped>& more) { found.insert(found.end(), more.begin(), more.end()); };
    for (const Step& step : steps) {
      if (const auto* power = std::get_if<PowerStep>(&step)) add(power->clamped(x));
      x = applied(step, x);
    }
    for (const FrozenModel& member : members) add(member.clamped(x));
    std::set<std::pair<Index, std::string>> seen;
    std::erase_if(found, [&](const Clamped& each) { return !seen.emplace(each.row, each.term).second; });
    return found;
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
  static Predictors applied(const Step& step, const Predictors& x) {
    return std::visit([&](const auto& each) { return each.apply(x); }, step);
  }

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
