#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <foldwise/resample/detail/blocks.hpp>
#include <foldwise/validate/cross_validate.hpp>
#include <foldwise/validate/spread.hpp>
#include <map>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// For `permutation_test` and `added_value_test`.
struct PermutationOptions {
  int permutations = 999;
  /// Rows trade only with those of their own batch. Otherwise plates that differ in both expression and outcome would
  /// pass for a signal.
  bool within_batches = true;
  std::uint64_t seed = 0;
  Distributor spread = in_this_process;
};

/// A cross-validated figure among those of the same procedure on permuted data.
struct PermutationTest {
  Figure observed;
  std::vector<Estimate> permuted;
  std::string method;

  /// (1 + as good or better) / (1 + permutations). A permutation with no figure counts as better, which errs on the
  /// safe side. Throws an `Error` if the real data have no figure.
  [[nodiscard]] double p_value() const {
    const double sign = observed.better == Better::higher ? 1 : -1;
    const double bar = sign * observed.value() - 1e-12 * std::abs(observed.value());
    const auto as_good = std::count_if(permuted.begin(), permuted.end(), [&](const Estimate& each) {
      return !each.has_value() || sign * each.value() >= bar;
    });
    return static_cast<double>(1 + as_good) / static_cast<double>(1 + permuted.size());
  }

  [[nodiscard]] Estimate mean_permuted() const {
    return permuted.empty() ? observed.estimate()
                            : detail::mean_of(permuted, [](const Estimate& each) { return each; });
  }

  friend std::ostream& operator<<(std::ostream& out, const PermutationTest& test) {
    out << test.observed;
    if (!test.observed.has_value()) return out;
    out << detail::concat("On ", detail::counted(test.permuted.size(), "permutation"), " of ", test.method,
                          ", it averages ", detail::cell_of(test.mean_permuted()),
                          "; p = ", detail::significant(test.p_value(), 3), ".\n");
    const auto failed = std::count_if(test.permuted.begin(), test.permuted.end(),
                                      [](const Estimate& each) { return !each.has_value(); });
    if (failed > 0)
      out << detail::concat("Note: ", failed, " of them gave no figure, and count as better than the real one.\n");
    return out;
  }
};

namespace detail {

/// Who may trade predictors with whom: whole subjects whose rows lie in the same strata and, if asked, batches.
class Exchange {
 public:
  template <class Data>
  Exchange(const Data& data, bool within_batches) : rows_(data.rows()) {
    const Blocks units = unit_blocks(data);
    auto members = filled<Rows>(units.count());
    const auto place = [&](Index row) {
      const Groups& stratum = data.predictors().stratum();
      return static_cast<Index>(within_batches ? data.batch().code(row) : 0) * stratum.code_count() + stratum.code(row);
    };
    for (Index i = 0; i < rows_; ++i) at(members, units.of_row[i]).push_back(i);
    for (Rows& rows : members) {
      if (rows.size() > 1) sort_by(rows, [&](Index row) { return static_cast<double>(place(row)); });
      Rows places = rows;
      for (Index& row : places) row = place(row);
      classes_[places].push_back(std::move(rows));
    }
    const auto alone =
        std::count_if(classes_.begin(), classes_.end(), [](const auto& entry) { return entry.second.size() == 1; });
    if (2 * alone > units.count())
      refuse({"cannot_permute"}, "permutation: ", alone, " of ", describe_units(data, units),
             " have no other with the same batches, strata and number of rows ",
             "to trade with; if batches do not matter, set within_batches to false");
  }

  /// For each row, the row whose values it takes.
  [[nodiscard]] Rows draw(Random random) const {
    Rows source = filled<Index>(rows_);
    for (const auto& [places, units] : classes_) {
      Rows order = sequence(std::ssize(units));
      random.shuffle(order);
      for (std::size_t u = 0; u < units.size(); ++u)
        for (std::size_t k = 0; k < places.size(); ++k) at(source, units[u][k]) = at(units, order[u])[k];
    }
    return source;
  }

 private:
  Index rows_;
  std::map<Rows, std::vector<Rows>> classes_;
};

/// Permutes the `moved` columns together, and redoes the whole cross-validation each time. The outcomes stay in place,
/// so the folds do too. Only the figures are kept. Returns the real data's cross-validation too.
template <class Data, class S, class R, class Measure>
[[nodiscard]] auto permute_columns(const Data& data, const S& strategy, const R& resampler, const Measure& metric,
                                   const Positions& moved, const std::string& what, const PermutationOptions& options) {
  if (options.permutations < 1 || options.permutations > 1'000'000)
    refuse_value("permutations", options.permutations, "be 1 to 1000000");
  const Exchange exchange(data, options.within_batches);
  auto real = cross_validate(data.with_context(data.context().silent()), strategy, resampler);
  PermutationTest test{
      real.pooled(metric), {}, what + (options.within_batches && !data.batch().empty() ? " within batches" : "")};

  const Data inner = data.with_context(data.context().inner(data.context().seed));
  const auto permuted = [&](std::size_t k) {
    const Rows source = exchange.draw(Random(mix_seeds({options.seed, data.context().seed, k, 0x9E47})));
    Eigen::MatrixXd values = data.predictors().matrix();
    for (const Index j : moved) values.col(j) = take(values.col(j), source);
    const Data shuffled = inner.with_predictors(data.predictors().with_values(std::move(values), data.schema()));
    return Figures{{.parts = {cross_validate(shuffled, strategy, resampler).pooled(metric).estimate()}}};
  };
  const auto identity = [&] {
    std::uint64_t seed = mix_seeds({options.seed, options.within_batches ? 1U : 0U});
    for (const Index j : moved) seed = mix_seeds({seed, static_cast<std::uint64_t>(j)});
    return hash_of(data, real.splits(), seed);
  };
  const Jobs jobs{test.observed.has_value() ? static_cast<std::size_t>(options.permutations) : 0, permuted, identity};
  for (const Figures& figures : options.spread(jobs, data.context()))
    test.permuted.push_back(figures.front().parts.front());
  return std::pair{std::move(test), std::move(real)};
}

}  // namespace detail

/// Tests whether the predictors predict at all, with all of the strategy's selection and tuning redone each time.
template <class Data, class S, class R, class Measure>
[[nodiscard]] PermutationTest permutation_test(const Data& data, const S& strategy, const R& resampler,
                                               const Measure& metric, const PermutationOptions& options = {}) {
  return detail::permute_columns(data, strategy, resampler, metric, detail::sequence(data.columns()),
                                 "all the predictors", options)
      .first;
}

}  // namespace foldwise
