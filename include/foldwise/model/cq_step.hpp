#pragma once

#include <cmath>
#include <foldwise/model/step_parts.hpp>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace foldwise {

/// Cq to log2 expression: the mean over the references of Cq log2(efficiency), less the same of the target.
struct CqStep {
  struct Gene {
    Index column = 0;
    Index undetected = 0;   ///< The column that marks a non-detect.
    Index calibrator = -1;  ///< Its column, if runs are calibrated.
    double usual_calibrator = 0;
    double log2_efficiency = 1;
    double undetected_as = missing;  ///< The Cq that a non-detect gets.
    bool ever_detected = true;       ///< If not, the expression is a constant, 0.

    /// A run's drift is how far its calibrator lay from the usual.
    [[nodiscard]] double cq(MatrixView in, Index row) const {
      if (in(row, undetected) > 0) return undetected_as;
      return in(row, column) - (calibrator < 0 ? 0 : in(row, calibrator) - usual_calibrator);
    }
  };

  Schema schema = Schema();
  Rows passed{};  ///< The columns that are no Cq. They come first in the result.
  std::vector<Gene> references{};
  std::vector<Gene> targets{};
  bool indicators = false;  ///< Whether each target is followed by its mark of a non-detect.
  Schema result = Schema();

  [[nodiscard]] const Schema& output() const { return result; }

  void map(MatrixView in, MatrixRef out) const {
    for (Index k = 0; const Index column : passed) out.col(k++) = in.col(column);
    for (Index i = 0; i < in.rows(); ++i) {
      double level = 0;
      for (const Gene& gene : references) level += gene.log2_efficiency * reference_cq(gene, in, i, "this sample");
      level /= static_cast<double>(references.size());
      for (Index k = std::ssize(passed); const Gene& gene : targets) {
        out(i, k++) = gene.ever_detected ? level - gene.log2_efficiency * gene.cq(in, i) : 0;
        if (indicators) out(i, k++) = in(i, gene.undetected) > 0 ? 1 : 0;
      }
    }
  }

  [[nodiscard]] Predictors apply(const Predictors& given) const {
    const Predictors x = conform(given, schema);
    require_references(x);
    return detail::mapped(*this, x);
  }

  /// Refuses a row that lacks a reference gene, by its number.
  void require_references(const Predictors& x) const {
    const Eigen::MatrixXd values = x.matrix();
    for (const Gene& gene : references)
      for (Index i = 0; i < x.rows(); ++i)
        if (std::isnan(gene.cq(values, i)))
          static_cast<void>(reference_cq(gene, values, i, detail::concat("row ", x.row_number(i))));
  }

  void add_needs(std::set<std::string>& needed) const {
    const auto name = [&](Index column) { return schema.column_name(column); };
    for (const Gene& gene : references) needed.insert(name(gene.column));
    for (const std::vector<Gene>* genes : {&references, &targets})
      for (const Gene& gene : *genes)
        if (gene.calibrator >= 0 && needed.contains(name(gene.column))) needed.insert(name(gene.calibrator));
  }

 private:
  [[nodiscard]] double reference_cq(const Gene& gene, MatrixView in, Index row, std::string_view where) const {
    const double cq = gene.cq(in, row);
    if (!std::isnan(cq)) return cq;
    const bool measured = !std::isnan(in(row, gene.column));
    detail::refuse("the reference gene ", detail::quote(schema.column_name(gene.column)),
                   in(row, gene.undetected) > 0 ? " was not detected in "
                                                : (measured ? " has no calibrator in " : " is missing in "),
                   where, ", which therefore cannot be normalised; run it again, or leave it out");
  }
};

}  // namespace foldwise
