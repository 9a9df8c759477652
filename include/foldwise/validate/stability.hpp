#pragma once

#include <algorithm>
#include <cstddef>
#include <foldwise/preprocess/keep_terms.hpp>
#include <foldwise/validate/validation.hpp>
#include <ostream>
#include <set>
#include <string>
#include <vector>

namespace foldwise {

namespace detail {

/// (r - s^2 / N) / (s - s^2 / N), for sets of size s that share r of N terms.
[[nodiscard]] inline Estimate kuncheva(double shared, Index size, Index terms) {
  if (size == 0 || size >= terms)
    return Estimate::undefined(size == 0 ? "nothing is selected" : "every term is selected");
  const auto s = static_cast<double>(size);
  const double by_chance = s * s / static_cast<double>(terms);
  return (shared - by_chance) / (s - by_chance);
}

}  // namespace detail

/// Kuncheva's index of two selections among `terms` candidates: 1 if they are equal, and 0 for a chance overlap.
[[nodiscard]] inline Estimate kuncheva_index(const std::set<std::string>& first, const std::set<std::string>& second,
                                             Index terms) {
  if (first.size() != second.size()) return Estimate::undefined("the selections differ in size");
  const auto shared =
      std::count_if(first.begin(), first.end(), [&](const std::string& name) { return second.contains(name); });
  return detail::kuncheva(static_cast<double>(shared), std::ssize(first), terms);
}

/// How much the folds agree on the terms to use. Folds share most of their rows, so a new cohort would agree less.
struct Stability {
  SelectionFrequency frequency;
  double mean_size;
  Estimate kuncheva;  ///< The mean over all pairs of folds. They must all select as many terms.
  Estimate nogueira;  ///< Nogueira, Sechidis and Brown (2018): the same, for any sizes.

  friend std::ostream& operator<<(std::ostream& out, const Stability& result) {
    return out << result.frequency << "Terms selected: " << detail::fixed(result.mean_size, 1)
               << " on average\nKuncheva's index: " << result.kuncheva << "\nNogueira's index: " << result.nogueira
               << "\nAn index is 1 if the folds always agree, and 0 if they agree by chance alone.\n";
  }
};

/// Name the `kept` terms, which every fold must select: they are left out, as they would count as agreement.
template <class Data, class M>
[[nodiscard]] Stability stability(const Validation<Data, M>& cv, const std::vector<std::string>& kept = {}) {
  const SelectionFrequency frequency = cv.selection_frequency();
  const Positions fixed = detail::positions_of(frequency.schema, kept, "stability: kept");
  const Eigen::ArrayXd share =
      detail::take(frequency.share, Split{.test = fixed}.training_rows(frequency.share.size()));
  const auto undefined = [&](const std::string& reason) {
    return Stability{frequency, share.sum(), Estimate::undefined(reason), Estimate::undefined(reason)};
  };
  if (cv.counts().failed > 0) return undefined(cv.counts().remark());
  if (cv.counts().folds < 2) return undefined("there is only one fold");
  if ((share == 0).all() || (share == 1).all())
    return undefined(share.sum() == 0 ? "nothing is selected" : "every term is selected");

  std::set<Index> sizes;
  for (std::size_t s = 0; s < cv.folds().size(); ++s) {
    const std::vector<std::string> names = cv.model(s).selected();
    sizes.insert(std::count_if(names.begin(), names.end(),
                               [&](const std::string& name) { return !detail::contains(kept, name); }));
  }
  // A term that a share p of m folds select is in p (m p - 1) / (m - 1) of the pairs of folds.
  const auto m = static_cast<double>(cv.counts().folds);
  const double shared = (share * (m * share - 1)).sum() / (m - 1);
  return {frequency, share.sum(),
          sizes.size() == 1 ? detail::kuncheva(shared, *sizes.begin(), share.size())
                            : Estimate::undefined(detail::concat("the folds select from ", *sizes.begin(), " to ",
                                                                 *sizes.rbegin(), " terms")),
          1 - m / (m - 1) * (share * (1 - share)).mean() / (share.mean() * (1 - share.mean()))};
}

}  // namespace foldwise
