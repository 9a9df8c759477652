#pragma once

#include <foldwise/core/predictors.hpp>
#include <foldwise/core/schema.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/model/baseline_hazard.hpp>
#include <foldwise/model/linear_score.hpp>
#include <foldwise/model/steps.hpp>
#include <string>
#include <variant>
#include <vector>

namespace foldwise {

/// Any built-in model as plain data: steps, then a linear score, then for survival a baseline hazard. It holds nothing
/// per row.
struct FrozenModel {
  std::vector<Step> steps{};
  LinearScore score{};
  BaselineHazard baseline{};

  /// The predictors that it asks for.
  [[nodiscard]] const Schema& schema() const {
    if (steps.empty()) return score.schema;
    return std::visit([](const auto& step) -> const Schema& { return step.schema; }, steps.front());
  }

  /// The columns that the score sees.
  [[nodiscard]] Predictors transform(Predictors x) const {
    for (const Step& step : steps) x = std::visit([&](const auto& each) { return each.apply(x); }, step);
    return x;
  }

  [[nodiscard]] Eigen::VectorXd predict(const Predictors& x) const {
    return steps.empty() ? score.predict(x) : score.predict(transform(x));
  }

  [[nodiscard]] Eigen::MatrixXd survival(const Predictors& x, const std::vector<double>& times) const {
    if (baseline.strata.empty())
      detail::refuse("a model of a continuous outcome has no survival curves; use predict()");
    return baseline.survival(predict(x), x.stratum(), times);
  }

  /// The values of `x` that a curved term clamps to its training range when it predicts.
  [[nodiscard]] std::vector<Clamped> clamped(Predictors x) const {
    std::vector<Clamped> found;
    for (const Step& step : steps) {
      if (const auto* power = std::get_if<PowerStep>(&step))
        for (Clamped& each : power->clamped(x)) found.push_back(std::move(each));
      x = std::visit([&](const auto& each) { return each.apply(x); }, step);
    }
    return found;
  }

  /// One for each column of `score.schema`.
  [[nodiscard]] Eigen::VectorXd coefficients() const { return score.coefficients(); }
  [[nodiscard]] std::vector<std::string> selected() const { return score.selected(); }
  [[nodiscard]] FrozenModel freeze() const { return *this; }
};

}  // namespace foldwise
