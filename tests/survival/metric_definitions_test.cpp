// Each metric against its definition, pair by pair, on small inputs rich in ties.
#include <set>

#include "support/plain_cox.hpp"
#include "support/simulate.hpp"

namespace {

struct Sample {
  fw::SurvivalOutcome y;
  VectorXd score;
  double horizon;

  explicit Sample(int seed)
      : Sample(simulate({.rows = 40 + seed,
                         .days = seed % 2 * 9,
                         .weights = seed % 3 == 0,
                         .seed = static_cast<std::uint64_t>(seed)}),
               seed) {}

  template <class Term>
  [[nodiscard]] double sum(const Term& term) const {
    double total = 0;
    for (Index i = 0; i < y.size(); ++i) total += y.weight()[i] * term(i);
    return total;
  }

  /// Kaplan-Meier among the rows that score above `cutoff`: of the events, or of censoring with events leaving first.
  [[nodiscard]] double product_limit(double until, int event, double cutoff = -1e9) const {
    double product = 1;
    for (const double t : std::set<double>(y.time().begin(), y.time().end())) {
      const double leaving =
          sum([&](Index i) { return score[i] > cutoff && y.time()[i] == t && y.event()[i] == event; });
      const double at_risk = sum([&](Index i) {
        return score[i] > cutoff && (y.time()[i] > t || (y.time()[i] == t && y.event()[i] <= event));
      });
      if (t <= until && leaving > 0) product *= 1 - leaving / at_risk;
    }
    return product;
  }

  [[nodiscard]] double inverse_g_before(Index i) const {
    return 1 / product_limit(std::nextafter(y.time()[i], 0.0), 0);
  }
  [[nodiscard]] double as_case(Index i) const {
    return y.event()[i] == 1 && y.time()[i] <= horizon ? inverse_g_before(i) : 0;
  }
  [[nodiscard]] double as_control(Index i) const { return y.time()[i] > horizon ? 1 : 0; }
  [[nodiscard]] double outlasts(Index j, Index i) const {
    return y.time()[j] > y.time()[i] || (y.time()[j] == y.time()[i] && y.event()[j] == 0);
  }

  template <class First, class Second>
  [[nodiscard]] double concordance(const First& first, const Second& second) const {
    const auto pairs = [&](bool all) {
      return sum([&](Index i) {
        return first(i) * sum([&](Index j) {
                 return second(j, i) * (all || score[i] > score[j] ? 1 : score[i] == score[j] ? 0.5 : 0);
               });
      });
    };
    return pairs(false) / pairs(true);
  }

 private:
  Sample(const fw::SurvivalData& data, int seed)
      : y(data.outcome()),
        score(seed % 4 < 2 ? VectorXd(data.column(0).array().round()) : data.column(0)),
        horizon(seed % 2 == 0 ? 0.9 : 3) {}
};

}  // namespace

TEST_CASE("Harrell's C, Uno's C and the AUC count the right pairs") {
  for (int seed = 0; seed < 24; ++seed) {
    CAPTURE(seed);
    const Sample s(seed);
    const auto outlasts = [&](Index j, Index i) { return s.outlasts(j, i); };
    CHECK(fw::HarrellC{}(s.y, s.score).value() ==
          near(s.concordance([&](Index i) { return s.y.event()[i]; }, outlasts), 1e-12));
    CHECK(fw::UnoC{.until = s.horizon}(s.y, s.score).value() ==
          near(s.concordance([&](Index i) { return std::pow(s.as_case(i), 2); }, outlasts), 1e-12));
    CHECK(fw::TimeAuc{s.horizon}(s.y, s.score).value() ==
          near(s.concordance([&](Index i) { return s.as_case(i); }, [&](Index j, Index) { return s.as_control(j); }),
               1e-12));
  }
}

TEST_CASE("C, the AUC and the Brier score are the same on any scale of scores, times and weights") {
  for (int seed = 0; seed < 12; ++seed) {
    const Sample s(seed);
    const MatrixXd survival = (1 + (s.score.array() - 25).exp()).inverse();
    for (const double scale : {0x1p-300, 0x1p300}) {
      const fw::SurvivalOutcome y(scale * s.y.time(), s.y.event(), {.weight = std::pow(scale, 0.2) * s.y.weight()});
      const VectorXd scores = s.score * (scale * scale * scale);
      CHECK(fw::HarrellC{}(y, scores).value() == near(fw::HarrellC{}(s.y, s.score).value(), 1e-12));
      CHECK(fw::UnoC{scale * s.horizon}(y, scores).value() == near(fw::UnoC{s.horizon}(s.y, s.score).value(), 1e-12));
      CHECK(fw::TimeAuc{scale * s.horizon}(y, scores).value() ==
            near(fw::TimeAuc{s.horizon}(s.y, s.score).value(), 1e-12));
      CHECK(fw::Brier{scale * s.horizon}(y, survival).value() ==
            near(fw::Brier{s.horizon}(s.y, survival).value(), 1e-12));
    }
  }
}

TEST_CASE("pairs are right for every pattern of times, events and scores on four rows") {
  for (int pattern = 0; pattern < 1 << 12; ++pattern) {
    const auto bits = [&](int shift) {
      return VectorXi::NullaryExpr(4, [=](Index i) { return pattern >> (shift + i) & 1; }).eval();
    };
    const VectorXi time = bits(0);
    const VectorXi event = bits(4);
    const VectorXi score = bits(8);
    fw::Pairs expected;
    for (Index i = 0; i < 4; ++i)
      for (Index j = 0; j < 4; ++j)
        if (event[i] == 1 && (time[j] > time[i] || (time[j] == time[i] && event[j] == 0)))
          ++(score[i] > score[j]   ? expected.concordant
             : score[i] < score[j] ? expected.discordant
                                   : expected.tied_score);
    const fw::Pairs pairs = fw::HarrellC::pairs({time.cast<double>(), event}, score.cast<double>());
    CAPTURE(pattern);
    REQUIRE(std::array{pairs.concordant, pairs.discordant, pairs.tied_score} ==
            std::array{expected.concordant, expected.discordant, expected.tied_score});
  }
}

TEST_CASE("sensitivity and specificity follow both estimators' formulas at every cut-off") {
  for (int seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    const Sample s(seed);
    const auto heagerty = fw::roc_curve(s.y, s.score, s.horizon, {fw::RocEstimator::kaplan_meier});
    const double overall = s.product_limit(s.horizon, 1);
    for (const double cutoff : s.score) {
      const double positive = s.sum([&](Index i) { return s.score[i] > cutoff; }) / s.y.weight().sum();
      const double survival = s.product_limit(s.horizon, 1, cutoff);
      CHECK(std::abs(heagerty.at(cutoff).sensitivity - (1 - survival) * positive / (1 - overall)) < 1e-10);
      CHECK(std::abs(heagerty.at(cutoff).specificity - (1 - survival * positive / overall)) < 1e-10);
    }
    const double cutoff = s.score[0];
    CHECK(fw::TimeSensitivity{s.horizon, cutoff}(s.y, s.score).value() == near(s.sum([&](Index i) {
            return s.score[i] > cutoff ? s.as_case(i) : 0;
          }) / s.sum([&](Index i) { return s.as_case(i); }),
                                                                               1e-12));
    CHECK(fw::TimeSpecificity{s.horizon, cutoff}(s.y, s.score).value() == near(s.sum([&](Index i) {
            return s.score[i] > cutoff ? 0 : s.as_control(i);
          }) / s.sum([&](Index i) { return s.as_control(i); }),
                                                                               1e-12));
  }
}

TEST_CASE("the Brier score follows Graf's formula") {
  for (int seed = 0; seed < 12; ++seed) {
    const Sample s(seed);
    const VectorXd survival = 1 / (1 + (s.score.array() - 25).exp());
    const double total = s.sum([&](Index i) {
      return s.as_case(i) * std::pow(survival[i], 2) +
             s.as_control(i) * std::pow(1 - survival[i], 2) / s.product_limit(s.horizon, 0);
    });
    CHECK(fw::Brier{s.horizon}(s.y, survival).value() == near(total / s.y.weight().sum(), 1e-12));
  }
}

TEST_CASE("the integrated Brier score of the true curve for uniform times is 1/6") {
  const fw::SurvivalOutcome y(VectorXd::LinSpaced(1000, 0.0005, 0.9995), VectorXi::Ones(1000));
  const double trapezoid = 1.0 / 6 - 1.0 / (6 * 100 * 100);  // of t (1 - t), on 100 intervals
  CHECK(fw::null_model_figure(fw::IntegratedBrier{.until = 1}, y).value() == near(trapezoid, 1e-12));
}

TEST_CASE("the held-out likelihood is the whole less the training part, over that of no information") {
  const auto data = simulate({.days = 7, .strata = 2, .weights = true});
  const auto added = [&](const VectorXd& eta) {
    return PlainCox(data.outcome(), eta, fw::Ties::efron).log_likelihood -
           PlainCox(data.outcome().subset(fw::detail::sequence(45)), eta.head(45), fw::Ties::efron).log_likelihood;
  };
  const MatrixXd scores = data.predictors().matrix() / 3;
  CHECK(fw::PartialLikelihood{}(data.outcome(), scores, 45).at(2).value() ==
        near((added(scores.col(2)) - added(VectorXd::Zero(60))) / data.weight().tail(15).sum(), 1e-10));
}
