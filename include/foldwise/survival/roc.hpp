// Cumulative/dynamic ROC analysis: a case has an event at or before the horizon, and a control is followed beyond it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <foldwise/core/detail/text_table.hpp>
#include <foldwise/core/estimate.hpp>
#include <foldwise/survival/detail/censoring.hpp>
#include <foldwise/survival/detail/growing_kaplan_meier.hpp>
#include <foldwise/survival/detail/ranked_scores.hpp>
#include <foldwise/survival/outcome.hpp>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace foldwise {

/// How a ROC curve deals with censoring.
enum class RocEstimator : std::uint8_t {
  censoring_weights,  ///< Cases are weighted by 1 / G(T-).
  kaplan_meier,       ///< Heagerty, Lumley and Pepe (2000). It need not be monotone, or stay within [0, 1].
};

/// A score above the cut-off is positive.
struct RocPoint {
  double cutoff, sensitivity, specificity;
};

/// One point for each distinct score, by increasing cut-off, after a first where every row is positive.
struct RocCurve {
  std::vector<RocPoint> points;

  template <class = void>
  [[nodiscard]] RocPoint at(double cutoff) const {
    if (std::isnan(cutoff)) detail::refuse_value("the cut-off", cutoff, "be a number");
    const auto above =
        std::partition_point(points.begin(), points.end(), [&](const RocPoint& p) { return p.cutoff <= cutoff; });
    return {cutoff, above[-1].sensitivity, above[-1].specificity};
  }

  /// By the trapezoid rule.
  [[nodiscard]] double area() const {
    double sum = 0;
    for (std::size_t k = 1; k < points.size(); ++k)
      sum +=
          (points[k].specificity - points[k - 1].specificity) * (points[k].sensitivity + points[k - 1].sensitivity) / 2;
    return sum;
  }

  friend std::ostream& operator<<(std::ostream& out, const RocCurve& curve) {
    detail::TextTable table({"cut-off", "sensitivity", "specificity"}, 0);
    for (const RocPoint& p : curve.points)
      table.add({detail::significant(p.cutoff), detail::fixed(p.sensitivity), detail::fixed(p.specificity)});
    return out << table;
  }
};

namespace detail {

/// Its `undefined` is set if there is no curve at this time.
[[nodiscard]] inline Horizon roc_horizon(const SurvivalOutcome& outcome, const CensoringWeights& censoring,
                                         double time) {
  Horizon result = censoring.horizon(time);
  if (!result.undefined.empty()) return result;
  const int* const first = outcome.order().data();
  if (std::none_of(first, first + result.controls_begin, [&](int row) { return outcome.event()[row] != 0; }))
    result.undefined = concat("there are no events by time ", time);
  if (result.controls_begin == outcome.size()) result.undefined = concat("no row is followed beyond time ", time);
  return result;
}

/// The weight of some rows as cases, and as controls.
struct RocWeights {
  double cases = 0, controls = 0;
};

/// Calls `visit(weights)` at each distinct score, increasing. `weights_of(i)` is for the i-th score in that order.
template <class WeightsOf, class Visit>
void for_each_rank(const RankedScores<>& ranked, const WeightsOf& weights_of, const Visit& visit) {
  for (Index rank = 0, i = 0; rank < ranked.rank_count(); ++rank) {
    RocWeights sum = weights_of(i);
    while (++i < ranked.rank_end[rank]) {
      const RocWeights next = weights_of(i);
      sum = {sum.cases + next.cases, sum.controls + next.controls};
    }
    visit(sum);
  }
}

template <class WeightsOf>
[[nodiscard]] double weighted_auc(const RankedScores<>& ranked, const WeightsOf& weights_of) {
  RocWeights below;
  double pairs = 0;
  for_each_rank(ranked, weights_of, [&](const RocWeights& here) {
    pairs += here.cases * (below.controls + here.controls / 2);
    below = {below.cases + here.cases, below.controls + here.controls};
  });
  return pairs / (below.cases * below.controls);
}

/// Sorts once, and then serves each horizon in one pass.
template <class = void>
class RocAnalysis {
 public:
  RocAnalysis(const SurvivalOutcome& outcome, VectorView scores, RocEstimator estimator,
              const std::optional<SurvivalOutcome>& censoring_from)
      : outcome_(outcome),
        estimator_(estimator),
        ranked_(outcome, scores),
        censoring_(outcome, estimator == RocEstimator::censoring_weights ? censoring_from : std::nullopt),
        weight_(take(censoring_.weight, ranked_.positions)),
        case_weight_(weight_.cwiseProduct(take(censoring_.inverse_g, ranked_.positions))) {}

  [[nodiscard]] Horizon horizon(double time) const { return roc_horizon(outcome_, censoring_, time); }

  [[nodiscard]] Estimate auc(double time) const {
    const Horizon h = horizon(time);
    if (!h.undefined.empty()) return Estimate::undefined(h.undefined);
    if (estimator_ == RocEstimator::kaplan_meier) return curve(h).area();
    return weighted_auc(ranked_, [&](Index i) { return weights_at(h, i); });
  }

  [[nodiscard]] RocCurve curve(const Horizon& h) const {
    // First the weights of the positive cases and controls, then their shares.
    RocCurve result{{{-infinity, 0, 0}}};
    for (Index rank = 0; rank < ranked_.rank_count(); ++rank)
      result.points.push_back({ranked_.score[ranked_.positions[ranked_.rank_begin(rank)]], 0, 0});
    if (estimator_ == RocEstimator::kaplan_meier) {
      split_by_kaplan_meier(h, result.points);
    } else {
      split_by_weights(h, result.points);
    }
    const RocPoint all = result.points.front();
    for (RocPoint& p : result.points)
      p = {p.cutoff, p.sensitivity / all.sensitivity, 1 - p.specificity / all.specificity};
    return result;
  }

 private:
  [[nodiscard]] RocWeights weights_at(const Horizon& h, Index i) const {
    const auto control = static_cast<double>(static_cast<int>(ranked_.positions[i] >= h.controls_begin));
    return {(1 - control) * case_weight_[i], control * weight_[i]};
  }

  void split_by_weights(const Horizon& h, std::vector<RocPoint>& points) const {
    auto point = points.begin();
    for_each_rank(
        ranked_, [&](Index i) { return weights_at(h, i); },
        [&](const RocWeights& here) {
          point->sensitivity = here.cases;
          (point++)->specificity = here.controls;
        });
    for (; point != points.begin(); --point) {
      point[-1].sensitivity += point->sensitivity;
      point[-1].specificity += point->specificity;
    }
  }

  /// The positive rows divide into cases and controls by their own Kaplan-Meier estimate at the horizon.
  void split_by_kaplan_meier(const Horizon& h, std::vector<RocPoint>& points) const {
    const Index n = outcome_.size();
    std::vector<JoiningRow> by_position;
    Index slot = -1;
    double slot_time = -1;
    for (Index i = 0; i < n; ++i) {
      const int row = outcome_.order()[i];
      const bool event = i < h.controls_begin && outcome_.event()[row] != 0;
      if (event && std::exchange(slot_time, outcome_.time()[row]) != outcome_.time()[row]) ++slot;
      by_position.push_back({slot, censoring_.weight[i], event});
    }
    std::vector<JoiningRow> highest_first;
    for (const int position : ranked_.positions.reverse()) highest_first.push_back(at(by_position, position));
    const Eigen::VectorXd survival = growing_kaplan_meier(highest_first, slot + 1);
    double positive = 0;
    for (Index rank = ranked_.rank_count() - 1, joined = 0; rank >= 0; --rank) {
      for (; joined < n - ranked_.rank_begin(rank); ++joined) positive += at(highest_first, joined).weight;
      at(points, rank).sensitivity = positive * (1 - survival[joined - 1]);
      at(points, rank).specificity = positive * survival[joined - 1];
    }
  }

  SurvivalOutcome outcome_;
  RocEstimator estimator_;
  RankedScores<> ranked_;
  CensoringWeights censoring_;
  Eigen::VectorXd weight_, case_weight_;  ///< By increasing score.
};

}  // namespace detail

/// For `roc_curve` and `auc_over_time`.
struct RocOptions {
  RocEstimator estimator = RocEstimator::censoring_weights;
  std::optional<SurvivalOutcome> censoring_from{};  ///< Rows to estimate G from, in place of those that are scored.
};

/// Throws an `Error` with the reason if there are no cases or no controls at `time`.
template <class = void>
[[nodiscard]] RocCurve roc_curve(const SurvivalOutcome& outcome, VectorView scores, double time,
                                 const RocOptions& options = {}) {
  const detail::RocAnalysis<> analysis(outcome, scores, options.estimator, options.censoring_from);
  const detail::Horizon horizon = analysis.horizon(time);
  if (!horizon.undefined.empty()) throw Error({"undefined"}, "the ROC curve is undefined: " + horizon.undefined);
  return analysis.curve(horizon);
}

/// The AUC at each time. One that is undefined leaves the others alone.
template <class = void>
[[nodiscard]] std::vector<Estimate> auc_over_time(const SurvivalOutcome& outcome, VectorView scores,
                                                  const std::vector<double>& times, const RocOptions& options = {}) {
  const detail::RocAnalysis<> analysis(outcome, scores, options.estimator, options.censoring_from);
  std::vector<Estimate> result;
  result.reserve(times.size());
  for (const double time : times) result.push_back(analysis.auc(time));
  return result;
}

}  // namespace foldwise
