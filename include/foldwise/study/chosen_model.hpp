#pragma once

#include <concepts>
#include <foldwise/model/any_model.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// The model that an analysis hands over. It may be of any type. If it can be frozen, as the library's all can, it also
/// serves wherever a `FrozenModel` does.
class ChosenModel : public AnyModel {
 public:
  ChosenModel(AnyModel model, std::vector<double> times) : AnyModel(std::move(model)), horizons(std::move(times)) {}

  std::vector<double> horizons;  ///< The times at which it was validated.

  /// Whether it is known to use no term.
  [[nodiscard]] bool is_null() const { return has_selected() && selected().empty(); }

  template <class = void>
  [[nodiscard]] FrozenModel freeze() const {
    FrozenModel frozen = AnyModel::freeze();
    frozen.horizons = horizons;
    return frozen;
  }

  template <std::same_as<FrozenModel> Frozen>
  operator Frozen() const {  // NOLINT(google-explicit-constructor): it is passed to Scorer and score_table as it is
    return freeze();
  }

  using AnyModel::predict;

  template <std::same_as<Table> T>
  [[nodiscard]] Eigen::VectorXd predict(const T& table, const NewRowColumns& columns = {}) const {
    return freeze().predict(table, columns);
  }

  template <std::same_as<Table> T>
  [[nodiscard]] Predictors predictors(const T& table, const NewRowColumns& columns = {}) const {
    return freeze().predictors(table, columns);
  }

  template <class = void>
  [[nodiscard]] Schema schema() const {
    return freeze().schema();
  }

  template <class = void>
  [[nodiscard]] std::set<std::string> needs() const {
    return freeze().needs();
  }

  template <class = void>
  [[nodiscard]] std::vector<OutOfRange> out_of_range(const Predictors& x) const {
    return freeze().out_of_range(x);
  }
};

}  // namespace foldwise
