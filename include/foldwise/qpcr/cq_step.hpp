#pragma once

#include <cmath>
#include <foldwise/data/cq_terms.hpp>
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

    /// Of the raw Cq in training, and of the calibrator's with a cycle to spare, since each plate gives just one.
    double lowest = 0, highest = 0, lowest_calibrator = 0, highest_calibrator = 0;
  };

  Schema schema = Schema();
  Rows passed{};  ///< The columns that are no Cq. They come first in the result.
  std::vector<Gene> references{};
  std::vector<Gene> targets{};
  bool indicators = false;  ///< Whether each target is followed by its mark of a non-detect.
  Schema result = Schema();
  double limit = usual_cq_limit;  ///< A Cq from here on is a non-detect.

  [[nodiscard]] const Schema& output() const { return result; }

  [[nodiscard]] bool undetected(const Gene& gene, MatrixView in, Index row) const {
    return in(row, gene.undetected) > 0 || in(row, gene.column) >= limit;
  }

  /// With the run's drift taken off, which is how far its calibrator lay from the usual. Missing if it was not run.
  [[nodiscard]] double cq(const Gene& gene, MatrixView in, Index row) const {
    if (undetected(gene, in, row)) return gene.undetected_as;
    const double raw = in(row, gene.column);
    const double calibrator = gene.calibrator < 0 ? 1 : in(row, gene.calibrator);
    if (!std::isnan(raw) && !(raw > 0 && calibrator > 0 && calibrator < 100))
      detail::refuse(detail::quote(schema.column_name(gene.column)), " has the Cq ", raw, " in one sample",
                     raw > 0 ? ", but no Cq of its calibrator; give that too" : "; a Cq is positive");
    return gene.calibrator < 0 ? raw : raw - (calibrator - gene.usual_calibrator);
  }

  void map(MatrixView in, MatrixRef out) const {
    for (Index k = 0; const Index column : passed) out.col(k++) = in.col(column);
    for (Index i = 0; i < in.rows(); ++i) {
      double level = 0;
      for (const Gene& gene : references) level += gene.log2_efficiency * reference_cq(gene, in, i, "this sample");
      level /= static_cast<double>(references.size());
      for (Index k = std::ssize(passed); const Gene& gene : targets) {
        out(i, k++) = gene.ever_detected ? level - gene.log2_efficiency * cq(gene, in, i) : 0;
        if (indicators) out(i, k++) = undetected(gene, in, i) ? 1 : 0;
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
        if (std::isnan(cq(gene, values, i)))
          static_cast<void>(reference_cq(gene, values, i, detail::concat("row ", x.row_number(i))));
  }

  /// A reference far from its range means too little RNA, or too much, and a calibrator another material.
  void find_out_of_range(const Predictors& x, std::vector<OutOfRange>& found) const {
    for (const Gene& gene : references)
      detail::find_out_of_range(x, gene.column, gene.lowest, gene.highest, false, found);
    for (const std::vector<Gene>* genes : {&references, &targets})
      for (const Gene& gene : *genes)
        if (gene.calibrator >= 0)
          detail::find_out_of_range(x, gene.calibrator, gene.lowest_calibrator, gene.highest_calibrator, false, found);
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
    const double value = cq(gene, in, row);
    if (!std::isnan(value)) return value;
    detail::refuse("the reference gene ", detail::quote(schema.column_name(gene.column)),
                   undetected(gene, in, row) ? " was not detected in " : " is missing in ", where,
                   ", which therefore cannot be normalised; run it again, or leave it out");
  }
};

}  // namespace foldwise
