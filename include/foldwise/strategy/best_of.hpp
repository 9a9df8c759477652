#pragma once

#include <foldwise/validate/compare.hpp>
#include <optional>
#include <ostream>
#include <string>
#include <utility>

namespace foldwise {

/// The winner, fitted to all the training rows.
class BestModel : public AnyModel {
 public:
  BestModel(AnyModel winner, std::string name, Index candidates)
      : AnyModel(std::move(winner)), name_(std::move(name)), candidates_(candidates) {}

  /// The winner's name in the list.
  [[nodiscard]] const std::string& chosen() const { return name_; }

  friend std::ostream& operator<<(std::ostream& out, const BestModel& model) {
    return out << detail::concat(detail::printable(model.name_), ", the best of ", model.candidates_, ":\n")
               << static_cast<const AnyModel&>(model);
  }

 private:
  std::string name_;
  Index candidates_;
};

namespace detail {

/// A ranked strategy on all the rows. Throws an `Error` if it has no figure, or its fit is not usable.
template <class Data>
[[nodiscard]] AnyModel refit(const Ranking::Entry& entry, const Strategies<Data>& strategies, const Data& data) {
  if (!entry.figures.front().has_value()) throw Error(entry.figures.front().estimate().reason());
  return usable_fit(named(strategies, entry.name), data);
}

}  // namespace detail

/// Compares the strategies on inner folds of the training rows, and fits the one with the best pooled figure. The
/// winner of a comparison owes part of its figure to luck; cross-validating this strategy gives the figure without
/// that. Of equals the earliest wins. One that fails in an inner fold, or on all the training rows, cannot win.
template <class Data, class R, class Measure>
struct BestOf {
  Strategies<Data> strategies;
  R resampler;
  Measure metric;

  [[nodiscard]] BestModel fit(const Data& train) const {
    const detail::SameSplits splits{detail::inner_splits(train, resampler, "BestOf")};
    const Ranking ranking = compare(train, strategies, splits).pooled(metric);
    std::string reason;
    for (const Ranking::Entry& entry : ranking.entries()) {
      std::optional<AnyModel> model;
      const auto failure = detail::failure_of([&] { model = detail::refit(entry, strategies, train); });
      if (model) return {std::move(*model), entry.name, std::ssize(strategies)};
      if (reason.empty()) reason = failure.value_or("");
    }
    throw Error("no strategy could be chosen on inner folds: " + reason);
  }
};

}  // namespace foldwise
