#pragma once

#include <foldwise/data/data_set.hpp>
#include <foldwise/preprocess/detail/imputation_model.hpp>
#include <foldwise/resample/detail/blocks.hpp>
#include <string>
#include <vector>

namespace foldwise::detail {

inline constexpr Index most_balanced_columns = 200;

/// What plates should be alike in, summed over each subject's rows. Features have mean 0 and variance 1 over the rows,
/// and are 0 where a value is missing.
struct Balance {
  struct Variable {
    std::string name;
    Index first, width;
  };

  Blocks units;
  std::vector<Variable> variables;  ///< The outcome first.
  Eigen::MatrixXd features;         ///< features x subjects

  template <class Data>
  explicit Balance(const Data& data) : units(unit_blocks(data)) {
    if (data.columns() > most_balanced_columns)
      refuse({"too_large"}, "plates can be balanced in at most ", most_balanced_columns, " columns, and the data have ",
             data.columns(), "; ignore all but the clinical ones");
    const Eigen::MatrixXd outcome = FamilyOf<Data>::balance_columns(data);
    auto columns = filled<Eigen::VectorXd>(outcome.cols());
    for (Index j = 0; j < outcome.cols(); ++j) at(columns, j) = outcome.col(j);
    variables.push_back({"(outcome)", 0, std::ssize(columns)});
    for (Index t = 0; t < data.schema().term_count(); ++t) {
      const Term& term = data.schema().term(t);
      if (term.role != Term::Role::predictor) continue;
      const Index first = std::ssize(columns);
      Eigen::VectorXd reference = Eigen::VectorXd::Ones(data.rows());
      for (Index k = 0; k < term.width(); ++k)
        reference -= columns.emplace_back(data.column(data.schema().first_column(t) + k));
      if (term.width() > 1) columns.push_back(reference);
      variables.push_back({term.name, first, std::ssize(columns) - first});
    }
    features.setZero(std::ssize(columns), units.count());
    for (Index f = 0; const Eigen::VectorXd& column : columns) {
      const Eigen::MatrixXd z = ImputationColumns(column, Eigen::VectorXd::Ones(data.rows())).z;
      for (Index i = 0; i < data.rows(); ++i) features(f, units.of_row[i]) += z(i, 0);
      ++f;
    }
  }

  /// features x plates
  [[nodiscard]] Eigen::MatrixXd sums(const Positions& plate_of_unit, Index plates) const {
    Eigen::MatrixXd result = Eigen::MatrixXd::Zero(features.rows(), plates);
    for (Index u = 0; u < units.count(); ++u) result.col(at(plate_of_unit, u)) += features.col(u);
    return result;
  }

  /// The rows on each plate; at least 1.
  template <class = void>
  [[nodiscard]] Eigen::VectorXd sizes(const Positions& plate_of_unit, Index plates) const {
    Eigen::VectorXd result = Eigen::VectorXd::Zero(plates);
    for (Index u = 0; u < units.count(); ++u) result[at(plate_of_unit, u)] += units.rows[u];
    return result.cwiseMax(1);
  }
};

}  // namespace foldwise::detail
