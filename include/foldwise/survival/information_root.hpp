#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <foldwise/core/types.hpp>
#include <foldwise/solver/products.hpp>
#include <foldwise/survival/risk_sweep.hpp>
#include <vector>

namespace foldwise::detail {

/// Writes Cox's information as F'F, so that it is one rank update, never indefinite, and free of cancellation.
///
/// The information sums, over the events, the covariance of z in the risk set. Risk sets are nested, so by Welford's
/// recurrence each row adds one square to all the sets that hold it. With S the running sum of risks r and m the
/// running mean of z, row i gives
///   F_i = sqrt(exposure_i r_i S_(i-1) / S_i) (z_i - m_(i-1)).
/// Efron's sets mix the set with the tied events and the one without, in the shares 1 - f and f. The spread between
/// those two means gives one more row for each tied time:
///   F = sqrt(sum_k hazard_k f_k (1 - f_k) S_with S_without / D_k) (m_with - m_without).
class InformationRoot {
 public:
  explicit InformationRoot(const RiskSets& sets) {
    steps_.reserve(static_cast<std::size_t>(sets.at_risk) + sets.times.size());
    Index term = 0;
    for (const RiskSets::EventTime& t : sets.times) {
      term += t.end - t.first_event;
      const bool tied = sets.fraction[term - 1] > 0;
      for (int i = t.begin; i < t.end; ++i) steps_.push_back({i, tied && i == t.first_event});
      if (tied) steps_.push_back({tie, false});
    }
    share_.resize(rows());
    scale_.resize(rows());
  }

  [[nodiscard]] Index rows() const { return std::ssize(steps_); }

  /// Needs the sweep's exposures.
  void update(const RiskSweep& sweep) {
    double sum = 0;
    for (Index g = 0, s = 0, term = 0; g < sweep.time_count(); ++g) {
      const RiskSets::EventTime t = at(sweep.sets.times, g);
      sum *= sweep.carry[g];
      for (int i = t.begin; i < t.end; ++i, ++s) {
        share_[s] = sweep.risk[i] / (sum + sweep.risk[i]);
        scale_[s] = sweep.exposure[i] * sum * share_[s];
        sum += sweep.risk[i];
      }
      double mixing = 0;
      for (int i = t.first_event; i < t.end; ++i, ++term) {
        const double f = sweep.sets.fraction[term];
        if (f > 0) mixing += sweep.hazard[term] * f * (1 - f) * (sweep.total[g] / sweep.denominator[term]);
      }
      if (s < rows() && at(steps_, s).row == tie) scale_[s++] = mixing * sweep.before[g];
    }
    scale_ = scale_.cwiseSqrt();
  }

  /// out = F, for columns `z` in sweep order.
  void apply(MatrixView z, MatrixRef out) const {
    for (Index j = 0; j < z.cols(); j += width) {
      Means means;
      apply_panel(z, j, 0, means, out);
    }
  }

  /// out = R'R z, where F = R z. R' is the recurrence run backwards.
  void curve(MatrixView z, MatrixRef out) {
    block_.resize(rows(), z.cols());
    apply(z, block_);
    out.setZero();
    for (Index j = 0; j < z.cols(); ++j) {
      double of_mean = 0;
      double of_tie = 0;
      for (Index s = rows() - 1; s >= 0; --s) {
        const Step step = at(steps_, s);
        const double pull = scale_[s] * block_(s, j);
        if (step.row == tie) {
          of_mean += of_tie = pull;
          continue;
        }
        of_mean -= out(step.row, j) = pull + share_[s] * of_mean;
        if (step.opens_tie) of_mean -= of_tie;
      }
    }
  }

  /// The lower triangle of F'F. F is made a block of rows at a time, which stays in cache.
  void information(MatrixView z, MatrixRef out) {
    out.setZero();
    block_.resize(std::min(gram_block_rows, rows()), z.cols());
    means_.assign(static_cast<std::size_t>((z.cols() + width - 1) / width), Means{});
    for (Index first = 0; first < rows() && z.cols() > 0; first += gram_block_rows) {
      auto block = block_.topRows(std::min(gram_block_rows, rows() - first));
      for (Index j = 0; j < z.cols(); j += width) apply_panel(z, j, first, at(means_, j / width), block);
      add_gram(block, out);
    }
  }

 private:
  static constexpr int tie = -1;
  static constexpr Index width = 5;

  struct Step {
    int row;  ///< Or `tie`.
    bool opens_tie;
  };

  struct Means {
    std::array<double, width> running{}, without_events{};
  };

  /// The recurrence is serial, so several columns go side by side. A short panel repeats its last column.
  void apply_panel(MatrixView z, Index first_column, Index first_step, Means& state, MatrixRef out) const {
    std::array<const double*, width> from{};
    std::array<double*, width> to{};
    for (Index c = 0; c < width; ++c) {
      const Index j = std::min(first_column + c, z.cols() - 1);
      at(from, c) = z.col(j).data();
      at(to, c) = out.col(j).data();
    }
    auto mean = state.running;
    for (Index s = 0; s < out.rows(); ++s) {
      const Step step = at(steps_, first_step + s);
      const double scale = scale_[first_step + s];
      if (step.row == tie) {
        for (std::size_t c = 0; c < width; ++c) to[c][s] = scale * (mean[c] - state.without_events[c]);
        continue;
      }
      if (step.opens_tie) state.without_events = mean;
      const double share = share_[first_step + s];
      for (std::size_t c = 0; c < width; ++c) {
        const double deviation = from[c][step.row] - mean[c];
        to[c][s] = scale * deviation;
        mean[c] += share * deviation;
      }
    }
    state.running = mean;
  }

  std::vector<Step> steps_;
  Eigen::VectorXd share_, scale_;
  Eigen::MatrixXd block_;
  std::vector<Means> means_;
};

}  // namespace foldwise::detail
