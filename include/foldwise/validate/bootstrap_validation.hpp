#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <foldwise/core/detail/text_table.hpp>
#include <foldwise/resample/bootstrap.hpp>
#include <foldwise/validate/cross_validate.hpp>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// Efron and Tibshirani (1997), for errors: lower is better. Overfitting, from 0 to 1, is how far the out-of-bag error
/// has gone from the apparent one towards that of a model with no information.
[[nodiscard]] inline double point_632_plus(double apparent, double out_of_bag, double no_information) {
  const double capped = std::min(out_of_bag, no_information);
  const double overfitting = capped > apparent ? (capped - apparent) / (no_information - apparent) : 0;
  return 0.368 * apparent + 0.632 * out_of_bag +
         (capped - apparent) * 0.368 * 0.632 * overfitting / (1 - 0.368 * overfitting);
}

/// A strategy's figure by each of the bootstrap's estimators.
struct BootstrapEstimates {
  std::string name;
  Estimate apparent, out_of_bag, no_information, optimism_corrected, point_632_plus;
  std::vector<std::string> cautions;

  friend std::ostream& operator<<(std::ostream& out, const BootstrapEstimates& result) {
    detail::TextTable table({"estimator", result.name});
    const auto add = [&](const char* label, const Estimate& figure) {
      table.add({label, detail::cell_of(figure, 4)}, figure.reason());
    };
    add("apparent", result.apparent);
    add("optimism-corrected", result.optimism_corrected);
    add(".632+", result.point_632_plus);
    add("out of bag", result.out_of_bag);
    add("no information", result.no_information);
    out << table;
    for (const std::string& caution : result.cautions) out << "Note: " << caution << ".\n";
    return out;
  }
};

/// A strategy fitted to all the rows and to each bootstrap sample.
template <class Data, class M>
class BootstrapValidation {
 public:
  BootstrapValidation(M model, Validation<Data, M> samples, Draw by)
      : model_(std::move(model)), samples_(std::move(samples)), by_(by) {}

  [[nodiscard]] const M& model() const { return model_; }

  /// A fold for each sample, tested on the rows that it missed.
  [[nodiscard]] const Validation<Data, M>& samples() const { return samples_; }

  /// The model of all the rows, on those rows.
  template <detail::JudgesRows Measure>
  [[nodiscard]] Estimate apparent(const Measure& metric) const {
    return on_all_rows(metric, model_);
  }

  /// The mean figure when every row is given one row's prediction. Past 1,000 rows, evenly spaced ranks stand for all.
  template <detail::JudgesRows Measure>
  [[nodiscard]] Estimate no_information(const Measure& metric) const {
    return detail::or_undefined([&]() -> Estimate {
      const Eigen::MatrixXd prediction = detail::prediction_for(metric, model_, data().predictors());
      const Eigen::VectorXi order = detail::stable_order(prediction.rightCols(1));
      const Index count = std::min<Index>(order.size(), 1000);
      double sum = 0;
      double total = 0;
      for (Index k = 0; k < count; ++k) {
        const int row = order[(2 * k + 1) * order.size() / (2 * count)];
        Estimate figure = detail::judge(metric, data().outcome(), prediction.row(row).replicate(order.size(), 1));
        if (!figure.has_value()) return figure;
        sum += data().weight()[row] * figure.value();
        total += data().weight()[row];
      }
      return sum / total;
    });
  }

  /// Harrell's: the apparent figure, less the mean by which a sample's model does better on it than on all the rows.
  template <detail::JudgesRows Measure>
  [[nodiscard]] Estimate optimism_corrected(const Measure& metric) const {
    Figure own = samples_.apparent(metric);
    const Estimate whole = apparent(metric);
    if (!own.has_value() || !whole.has_value()) return own.has_value() ? whole : own.estimate();
    for (std::size_t s = 0; s < own.parts.size(); ++s) {
      const Estimate tested = on_all_rows(metric, samples_.model(s));
      if (own.parts[s].has_value()) own.parts[s] = tested.has_value() ? own.parts[s].value() - tested.value() : tested;
    }
    return own.has_value() ? whole.value() - own.value() : own.estimate();
  }

  template <detail::JudgesRows Measure>
  [[nodiscard]] Estimate point_632_plus(const Measure& metric) const {
    if (by_ == Draw::batches) detail::refuse({"not_offered"}, not_for_batches);
    return blend<Measure>({apparent(metric), samples_.averaged(metric).estimate(), no_information(metric)});
  }

  template <detail::JudgesRows Measure>
  [[nodiscard]] BootstrapEstimates estimates(const Measure& metric) const {
    const Figure out_of_bag = samples_.averaged(metric);
    BootstrapEstimates result{out_of_bag.name,
                              apparent(metric),
                              out_of_bag.estimate(),
                              no_information(metric),
                              optimism_corrected(metric),
                              Estimate::undefined(not_for_batches),
                              {}};
    if (by_ == Draw::subjects)
      result.point_632_plus = blend<Measure>({result.apparent, result.out_of_bag, result.no_information});
    const double start = result.apparent.value_or(missing);
    if ((result.out_of_bag.value_or(missing) - start) / (result.no_information.value_or(missing) - start) > 0.5)
      result.cautions.emplace_back(
          "the model overfits heavily, so the optimism-corrected figure flatters; prefer cross-validation");
    if (by_ == Draw::subjects && !data().batch().empty())
      result.cautions.emplace_back(
          "batches are not held out, so these figures flatter if batches differ; prefer BatchKFold");
    if (out_of_bag.has_value() && !out_of_bag.remark().empty()) result.cautions.push_back(out_of_bag.remark());
    return result;
  }

 private:
  static constexpr const char* not_for_batches =
      "the weights of .632+ do not hold when whole batches are drawn; use the out-of-bag figure, or BatchKFold";

  /// .632+, from the apparent, out-of-bag and no-information figures.
  template <class Measure>
  [[nodiscard]] static Estimate blend(const std::array<Estimate, 3>& parts) {
    for (const Estimate& part : parts)
      if (!part.has_value()) return part;
    constexpr double to_error = -detail::direction<Measure>;
    return to_error * foldwise::point_632_plus(to_error * parts[0].value(), to_error * parts[1].value(),
                                               to_error * parts[2].value());
  }

  [[nodiscard]] const Data& data() const { return samples_.data(); }

  template <class Measure>
  [[nodiscard]] Estimate on_all_rows(const Measure& metric, const M& fitted) const {
    return detail::or_undefined([&] {
      return detail::judge(metric, data().outcome(), detail::prediction_for(metric, fitted, data().predictors()));
    });
  }

  M model_;
  Validation<Data, M> samples_;
  Draw by_;
};

/// Refits the whole strategy on every bootstrap sample. Throws an `Error` if it cannot be fitted to all the rows.
template <class Data, class S>
[[nodiscard]] auto bootstrap_validate(const Data& data, const S& strategy, const Bootstrap& bootstrap = {}) {
  if constexpr (check_model_strategy<S, Data>())
    return BootstrapValidation<Data, Fitted<S, Data>>{detail::usable_fit(strategy, data),
                                                      cross_validate(data, strategy, bootstrap), bootstrap.by};
}

}  // namespace foldwise
