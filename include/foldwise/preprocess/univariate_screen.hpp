#pragma once

#include <cstddef>
#include <foldwise/core/chi_square.hpp>
#include <foldwise/core/times.hpp>
#include <foldwise/data/outcome.hpp>
#include <foldwise/preprocess/keep_terms.hpp>
#include <optional>
#include <string>
#include <vector>

namespace foldwise {

/// Keeps the terms that are most strongly related to the outcome, each taken alone: by its family's
/// score test or F test. Give `most`, `threshold` or both.
struct UnivariateScreen {
  std::optional<int> most{};          ///< So many terms at most, beside the kept ones.
  std::optional<double> threshold{};  ///< Only terms with a p-value under this.
  std::vector<std::string> keep{};    ///< Terms that always stay.
  Ties ties = Ties::efron;

  template <class Data>
  [[nodiscard]] KeepStep fit(const Data& train) const {
    if (!most && !threshold)
      detail::refuse({"bad_value"}, "UnivariateScreen: give the number of terms (most), or a threshold");
    if (most && *most < 0) detail::refuse_value("UnivariateScreen: most", *most, "be at least 0");
    if (threshold && !(*threshold > 0 && *threshold <= 1))
      detail::refuse_value("UnivariateScreen: threshold", *threshold, "lie in (0, 1]");
    const Schema& schema = train.schema();
    const Positions kept = detail::positions_of(schema, keep, "UnivariateScreen: keep");
    const std::vector<ChiSquareTest> tests = FamilyOf<Data>::test_each_term(train, ties);
    Eigen::VectorXd p(schema.term_count());
    for (Index t = 0; t < p.size(); ++t) p[t] = FamilyOf<Data>::term_p_value(detail::at(tests, t), train);
    Rows order = detail::sequence(schema.term_count());
    std::erase_if(order, [&](Index t) {
      return detail::contains(kept, t) || detail::at(tests, t).df == 0 || (threshold && !(p[t] < *threshold));
    });
    detail::sort_by(order, [&](Index t) { return -detail::at(tests, t).statistic; });  // p may underflow
    detail::sort_by(order, [&](Index t) { return p[t]; });
    if (most && std::ssize(order) > *most) order.resize(static_cast<std::size_t>(*most));
    order.insert(order.end(), kept.begin(), kept.end());
    return detail::selection_step(schema, order);
  }

  bool operator==(const UnivariateScreen&) const = default;
};

}  // namespace foldwise
