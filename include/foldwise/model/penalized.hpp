// What a penalty adds to a model and to a path of models, whatever the outcome.
#pragma once

#include <foldwise/core/error.hpp>
#include <foldwise/core/fit_status.hpp>
#include <foldwise/core/penalty.hpp>
#include <foldwise/core/types.hpp>
#include <ostream>
#include <utility>

namespace foldwise {

/// The solution at one penalty. It has no standard errors: shrinkage and selection would make them misleading.
///
/// A `Model` that can fail for reasons of its own has `status()`, which covers the solver too, and
/// `print_trouble(out)`. Its coefficients are printed by `print_penalized(out, model, lambda, kkt_residual)`, which
/// is found in its namespace.
template <class Model>
class PenalizedModel : public Model {
 public:
  PenalizedModel(Model model, double lambda, double kkt_residual)
      : Model(std::move(model)), lambda_(lambda), kkt_residual_(kkt_residual) {}

  [[nodiscard]] double lambda() const { return lambda_; }

  /// The largest miss of the optimality conditions, over all predictors, as a share of lambda.
  [[nodiscard]] double kkt_residual() const { return kkt_residual_; }

  [[nodiscard]] FitStatus status() const {
    if constexpr (has_own_status) {
      return Model::status();
    } else {
      return status_for_kkt(kkt_residual_);
    }
  }

  friend std::ostream& operator<<(std::ostream& out, const PenalizedModel& model) {
    print_penalized(out, model, model.lambda_, model.kkt_residual_);
    if constexpr (has_own_status) {
      model.print_trouble(out);
    } else if (!usable(model.status())) {
      out << "Warning: " << model.status() << ".\n";
    }
    return out;
  }

 private:
  static constexpr bool has_own_status = requires(const Model& model) { model.status(); };

  double lambda_, kkt_residual_;
};

/// The solutions along a decreasing grid of penalties.
///
/// `Path` has `size()`, `grid()`, `predict(x)` and `at(k)`. If its models have a status of their own, it has
/// `status(k)` too, and `at(k, status)` in place of `at(k)`.
template <class Path>
class PenalizedPath : public Path {
 public:
  PenalizedPath(Path path, Eigen::VectorXd kkt_residuals)
      : Path(std::move(path)), kkt_residuals_(std::move(kkt_residuals)) {}

  [[nodiscard]] const Eigen::VectorXd& lambdas() const { return this->grid(); }
  [[nodiscard]] const Eigen::VectorXd& kkt_residuals() const { return kkt_residuals_; }

  [[nodiscard]] FitStatus status(Index k) const {
    detail::require_position("the position on the path", k, this->size());
    const FitStatus solver = status_for_kkt(kkt_residuals_[k]);
    if constexpr (has_own_status) {
      if (usable(solver) || !usable(Path::status(k))) return Path::status(k);
    }
    return solver;
  }

  /// A `PenalizedModel`.
  [[nodiscard]] auto at(Index k) const {
    const auto penalized = [&]<class Model>(Model model) {
      return PenalizedModel<Model>(std::move(model), lambdas()[k], kkt_residuals_[k]);
    };
    if constexpr (has_own_status) {
      return penalized(Path::at(k, status(k)));
    } else {
      return penalized(Path::at(k));
    }
  }

 private:
  static constexpr bool has_own_status = requires(const Path& path) { path.status(Index{}); };

  Eigen::VectorXd kkt_residuals_;
};

}  // namespace foldwise
