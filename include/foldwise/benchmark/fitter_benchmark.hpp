// Times a user's fitters beside the library's. It is outside the umbrella header.
#pragma once

#include <algorithm>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <foldwise/benchmark/optimality.hpp>
#include <foldwise/benchmark/standard_inputs.hpp>
#include <foldwise/regression/family.hpp>
#include <foldwise/strategy/plain_fit.hpp>
#include <foldwise/survival/family.hpp>
#include <foldwise/validate/any_strategy.hpp>
#include <foldwise/validate/cross_validate.hpp>
#include <functional>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// A strategy to be timed, or a function that makes one for a given lambda.
template <class Data>
struct Contender {
  std::string name;
  std::function<AnyStrategy<Data>(double lambda)> make;

  template <class S>
  Contender(std::string its_name, S given) : name(std::move(its_name)) {
    if constexpr (std::invocable<const S&, double>) {
      make = std::move(given);
    } else {
      make = [strategy = AnyStrategy<Data>(std::move(given))](double /*lambda*/) { return strategy; };
    }
  }
};

/// What `benchmark_fitters` fits, and for how long.
struct BenchmarkOptions {
  /// The lasso's penalty, as a share of the least that selects nothing. With 0 the fits are unpenalized.
  double lambda_ratio = 0;
  std::vector<InputShape> shapes = standard_shapes();
  std::uint64_t seed = 1;
  double seconds = 0.5;  ///< Each fit is repeated for so long, and the best time counts.
};

/// Each fitter's time and accuracy on each input.
struct FitterBenchmark {
  struct Row {
    std::string input, fitter;
    Estimate seconds = missing;
    Estimate speed = missing;                              ///< The library's time over this one's.
    Estimate held_out = missing;                           ///< C, or the mean squared error, on new rows.
    Estimate objective = missing, kkt_residual = missing;  ///< See `Optimality`.
  };

  std::string metric;
  std::vector<Row> rows;  ///< For each input, the library's first.

  friend std::ostream& operator<<(std::ostream& out, const FitterBenchmark& result) {
    using detail::cell_of;
    detail::TextTable table(
        {"input", "fitter", "seconds", "speed", "held-out " + result.metric, "objective", "KKT residual"}, 2);
    for (const Row& row : result.rows)
      table.add({row.input, row.fitter, cell_of(row.seconds), cell_of(row.speed, 2), cell_of(row.held_out, 4),
                 cell_of(row.objective, 10), cell_of(row.kkt_residual, 2)},
                row.objective.reason());
    return out << table;
  }
};

namespace detail {

template <class Data>
using HeldOutMetric = typename FamilyOf<Data>::Overall;

template <class Data>
[[nodiscard]] AnyStrategy<Data> library_fitter(double lambda) {
  if (lambda == 0) return PlainFit{};
  return typename FamilyOf<Data>::Sparse{.lambda = lambda};
}

/// Coefficients speak for a model only if they give its scores, up to a constant.
[[nodiscard]] inline Eigen::VectorXd coefficients_behind(const AnyModel& model, const Predictors& x) {
  if (!model.has_coefficients()) throw Error({"not_offered"}, "the model has no coefficients()");
  Eigen::VectorXd coefficients = model.coefficients();
  Eigen::VectorXd rest = model.predict(x);
  const double range = rest.maxCoeff() - rest.minCoeff();
  for (Index j = 0; j < std::min(x.columns(), coefficients.size()); ++j) rest -= coefficients[j] * x.column(j);
  if (coefficients.size() != x.columns() || !(rest.maxCoeff() - rest.minCoeff() <= 1e-4 * range))
    throw Error({"not_offered"}, "the model's coefficients do not give its scores");
  return coefficients;
}

template <class Data>
void measure_fitter(const AnyStrategy<Data>& strategy, const Data& train, const Data& test, double lambda,
                    double seconds, FitterBenchmark::Row& row) {
  double best = infinity;
  for (double spent = 0;;) {
    const auto start = std::chrono::steady_clock::now();
    const AnyModel model = usable_fit(strategy, train);
    const double taken = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    row.seconds = best = std::min(best, taken);
    spent += taken;
    if (spent < seconds) continue;
    row.held_out = HeldOutMetric<Data>{}(test.outcome(), checked_scores(model, test.predictors()));
    const Optimality found = optimality(train, coefficients_behind(model, test.predictors()), lambda);
    row.objective = found.objective;
    row.kkt_residual = found.kkt_residual;
    return;
  }
}

}  // namespace detail

/// Fits each contender, and the library's own fitter of the same objective, to each input on one thread. A fit that
/// fails is shown with its reason.
template <class Data>
[[nodiscard]] FitterBenchmark benchmark_fitters(std::vector<Contender<Data>> contenders,
                                                const BenchmarkOptions& options = {}) {
  if (!(options.lambda_ratio >= 0 && options.lambda_ratio <= 1))
    detail::refuse_value("benchmark_fitters: lambda_ratio", options.lambda_ratio, "lie in [0, 1]");
  if (!(options.seconds >= 0 && options.seconds <= 3600))
    detail::refuse_value("benchmark_fitters: seconds", options.seconds, "be 0 to 3600");
  contenders.insert(contenders.begin(),
                    {"foldwise", [](double lambda) { return detail::library_fitter<Data>(lambda); }});
  FitterBenchmark result{detail::HeldOutMetric<Data>::name(), {}};
  for (const InputShape& shape : options.shapes) {
    const SimulatedInput input(shape, options.seed, 500);
    const Data all = input.data<Data>();
    const Rows rows = detail::sequence(all.rows());
    const Data train = all.subset(Rows(rows.begin(), rows.begin() + shape.rows));
    const Data test = all.subset(Rows(rows.begin() + shape.rows, rows.end()));
    const double lambda = options.lambda_ratio * optimality(train, Eigen::VectorXd::Zero(shape.columns)).kkt_residual;
    const std::size_t first = result.rows.size();
    for (const Contender<Data>& contender : contenders) {
      FitterBenchmark::Row& row = result.rows.emplace_back(FitterBenchmark::Row{shape.name, contender.name});
      const auto failure = detail::failure_of(
          [&] { detail::measure_fitter(contender.make(lambda), train, test, lambda, options.seconds, row); });
      if (failure) row.objective = row.kkt_residual = Estimate::undefined(*failure);
      row.speed = result.rows[first].seconds.value_or(missing) / row.seconds.value_or(missing);
    }
  }
  return result;
}

}  // namespace foldwise
