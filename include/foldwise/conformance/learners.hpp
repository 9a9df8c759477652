// The checks of whatever is learned from training rows: strategies and transforms.
#pragma once

#include <algorithm>
#include <foldwise/conformance/detail/variations.hpp>
#include <foldwise/conformance/findings.hpp>
#include <foldwise/resample/k_fold.hpp>
#include <foldwise/validate/any_strategy.hpp>
#include <foldwise/validate/cross_validate.hpp>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace foldwise {
namespace detail {

/// What was learned, as a map from new rows to numbers.
using Learned = std::function<Eigen::MatrixXd(const Predictors&)>;

template <class Data>
class LearnerChecks {
 public:
  LearnerChecks(std::function<Learned(const Data&)> learn, const Data& data, const Promises& promises)
      : learn_(std::move(learn)),
        data_(data),
        split_(StratifiedKFold{.folds = 4}.splits(data).front()),
        train_(data.subset(split_.training_rows(data.rows()))),
        test_(data.predictors().subset(split_.test)),
        promises_(promises) {}

  [[nodiscard]] Conformance run() {
    Conformance result;
    result.run("fits", [&] { expected_ = (learned_ = learn_(train_))(test_); });
    if (!result.passed()) return result;
    result.run("repeatable", [&] { require_alike(expected_, learn_(train_)(test_), 0); });
    result.run("held-out outcomes", [&] { held_out_outcomes(); });
    result.run("other new rows", [&] { other_new_rows(); });
    const auto same = [&](const Data& train, const Predictors& test) {
      require_alike(expected_, learn_(train)(test), promises_.tolerance);
    };
    if (promises_.row_order) result.run("row order", [&] { same(train_.subset(shuffled_rows(train_.rows())), test_); });
    result.run("columns by name", [&] { require_alike(expected_, learned_(reversed_terms(test_)), 0); });
    const auto with_columns = [&](const char* name, const std::function<Predictors(const Predictors&)>& change) {
      result.run(name, [&] { same(train_.with_predictors(change(train_.predictors())), change(test_)); });
    };
    if (promises_.column_order) with_columns("column order", reversed_terms);
    if (promises_.units) with_columns("units", [](const Predictors& x) { return in_other_units(x, 3e4, 0); });
    if (promises_.origin) with_columns("origin", [](const Predictors& x) { return in_other_units(x, 1, 1000); });
    if (promises_.weights)
      result.run("weights", [&] {
        const WeightsAndCopies both(train_);
        require_alike(learn_(both.copied)(test_), learn_(both.weighted)(test_), promises_.tolerance);
      });
    return result;
  }

 private:
  /// The training rows are cut from data whose held-out rows have traded outcomes, after a fit that saw them all.
  void held_out_outcomes() const {
    Positions source = sequence(data_.rows());
    for (std::size_t k = 0; k < split_.test.size(); ++k)
      at(source, split_.test[k]) = split_.test[split_.test.size() - 1 - k];
    const Data changed = data_.with_outcome(rearranged(data_.outcome(), source, data_.weight()));
    static_cast<void>(failure_of([&] { learn_(changed); }));
    require_alike(expected_, learn_(changed.subset(split_.training_rows(data_.rows())))(test_), 0);
  }

  void other_new_rows() const {
    Eigen::MatrixXd alone = expected_;
    for (Index i = 0; i < test_.rows(); ++i) {
      const Eigen::MatrixXd one = learned_(test_.subset({i}));
      if (one.size() != alone.cols()) throw Error(concat("one row gave ", counted(one.size(), "number")));
      for (Index j = 0; j < alone.cols(); ++j) alone(i, j) = one(0, j);
    }
    require_alike(expected_, alone, 1e-12);
  }

  std::function<Learned(const Data&)> learn_;
  Data data_;
  Split split_;
  Data train_;
  Predictors test_;
  Promises promises_;
  Learned learned_;
  Eigen::MatrixXd expected_;
};

}  // namespace detail

/// Checks a strategy's scores, and its survival probabilities if it has any, on a split of `data`.
template <class Data>
[[nodiscard]] Conformance strategy_conformance(const std::type_identity_t<AnyStrategy<Data>>& strategy,
                                               const Data& data, const Promises& promises = {}) {
  std::vector<double> times;
  if constexpr (std::same_as<Data, SurvivalData>) times = detail::quantiles(data.outcome().time(), {0.25, 0.5});
  const auto learn = [&](const Data& train) -> detail::Learned {
    return [times, model = detail::usable_fit(strategy, train)](const Predictors& x) {
      Eigen::MatrixXd result = detail::checked_scores(model, x);
      if (times.empty() || !model.has_survival()) return result;
      result.conservativeResize(x.rows(), 1 + std::ssize(times));
      result.rightCols(std::ssize(times)) = detail::checked_survival(model, x, times);
      return result;
    };
  };
  return detail::LearnerChecks<Data>(learn, data, promises).run();
}

/// Checks the values that a transform gives, by their names. They may follow a covariate's units and origin.
template <class T, class Data>
[[nodiscard]] Conformance transform_conformance(const T& transform, const Data& data, Promises promises = {}) {
  static_assert(check_transform<T, Data>());
  promises.units = promises.origin = false;
  const auto learn = [&](const Data& train) -> detail::Learned {
    const auto step = std::make_shared<const Fitted<T, Data>>(transform.fit(train));
    static_cast<void>(
        train.with_predictors(step->apply(train.predictors())));  // which refuses a lost stratum or offset
    return [step](const Predictors& x) {
      const Predictors result = step->apply(x);
      std::vector<Term> terms = result.schema().terms();
      std::sort(terms.begin(), terms.end(), [](const Term& a, const Term& b) { return a.name < b.name; });
      return conform(result, terms).matrix();
    };
  };
  return detail::LearnerChecks<Data>(learn, data, promises).run();
}

}  // namespace foldwise
