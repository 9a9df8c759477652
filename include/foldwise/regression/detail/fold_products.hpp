#pragma once

#include <algorithm>
#include <foldwise/core/detail/sort.hpp>
#include <foldwise/core/split.hpp>
#include <foldwise/regression/detail/cross_products.hpp>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace foldwise::detail {

/// The cross products of tall data and of each of its folds, for tuning. A fold's are the whole's less the held-out
/// part's, and the whole's are the sum of a few such parts, so each row is multiplied out once.
template <class = void>
class FoldProducts {
 public:
  /// The strategies of one outer fold share them.
  [[nodiscard]] static std::shared_ptr<const FoldProducts> of(const RegressionData& whole,
                                                              const std::vector<Split>& splits, std::string_view user) {
    whole.predictors().require_complete(user);
    return whole.memoized(Key{splits}, [&] { return std::make_shared<const FoldProducts>(whole, splits); });
  }

  FoldProducts(const RegressionData& whole, const std::vector<Split>& splits) : data_(whole) {
    if (whole.rows() <= 4 * whole.columns()) return;
    CrossProducts<>& sum = whole_.emplace(CrossProducts<>::of_no_rows(whole));
    Split summed;
    std::vector<bool> is_summed(static_cast<std::size_t>(whole.rows()));
    for (const Split& split : splits) {
      const Rows test = distinct(split.test);
      // A part with fewer rows than columns would take more room than its rows do.
      if (std::ssize(test) < whole.columns()) break;
      if (std::any_of(test.begin(), test.end(), [&](Index row) -> bool { return at(is_summed, row); })) break;
      for (const Index row : test) at(is_summed, row) = true;
      summed.test.insert(summed.test.end(), test.begin(), test.end());
      sum.add(parts_.emplace(test, sum.of_other_rows(whole.subset(test))).first->second);
    }
    sum.add(sum.of_other_rows(whole.subset(summed.training_rows(whole.rows()))));
  }

  /// None for wide data, or where subtraction would lose digits. The rows `held_out` are increasing.
  [[nodiscard]] std::optional<CrossProducts<>> without(const Rows& held_out) const {
    if (!whole_) return std::nullopt;
    const auto known = parts_.find(held_out);
    return whole_->without(known != parts_.end() ? known->second : whole_->of_other_rows(data_.subset(held_out)));
  }

 private:
  struct Key {
    std::vector<Split> splits;
    bool operator==(const Key&) const = default;
  };

  RegressionData data_;
  std::optional<CrossProducts<>> whole_;
  std::map<Rows, CrossProducts<>> parts_;
};

}  // namespace foldwise::detail
