#pragma once

#include <algorithm>
#include <concepts>
#include <foldwise/preprocess/keep_terms.hpp>
#include <foldwise/strategy/pipeline.hpp>
#include <ostream>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// A model on the terms that a selection left.
template <class M>
struct RefittedModel : PipelineModel<KeepStep, M> {
  friend std::ostream& operator<<(std::ostream& out, const RefittedModel& refitted)
    requires requires(std::ostream& stream, const M& inner) { stream << inner; }
  {
    return out << refitted.model
               << "The terms were selected on these rows, so any p-values and intervals above are unadjusted: too "
                  "confident.\n";
  }
};

namespace detail {

/// The terms of `schema` that a model uses. One that shows only the names of the original terms is taken to use every
/// term that was made from those alone.
template <class M>
[[nodiscard]] Rows terms_used(const M& model, const Schema& schema) {
  Rows terms;
  if constexpr (HasCoefficients<M> && requires { model.schema() == schema; }) {
    if (model.schema() == schema) {
      const Eigen::VectorXd beta = model.coefficients();
      for (Index j = 0; j < beta.size(); ++j)
        if (beta[j] != 0) terms.push_back(schema.term_of(j));
      return terms;
    }
  }
  const std::vector<std::string> names = model.selected();
  const std::set<std::string> selected(names.begin(), names.end());
  for (Index t = 0; t < schema.term_count(); ++t) {
    const std::vector<std::string> sources = schema.sources_of({schema.first_column(t)});
    if (std::all_of(sources.begin(), sources.end(), [&](const std::string& name) { return selected.contains(name); }))
      terms.push_back(t);
  }
  return terms;
}

/// The transform that keeps what a selector selects, and the terms to `keep`.
template <class Selector>
struct Selection {
  Selector selector;
  std::vector<std::string> keep;

  template <class Data>
  [[nodiscard]] KeepStep fit(const Data& train) const {
    const auto fitted = selector.fit(train);
    Rows terms;
    if constexpr (std::same_as<Fitted<Selector, Data>, KeepStep>) {
      terms = positions_of(train.schema(), fitted.schema.term_names(), "the selector");
    } else {
      static_assert(HasSelected<Fitted<Selector, Data>>, "foldwise: a selector's model needs selected() const");
      if (!usable(status_of(fitted))) throw Error(concat("in the selection, ", describe(status_of(fitted))));
      terms = terms_used(fitted, train.schema());
    }
    for (const std::string& name : keep) terms.push_back(train.schema().find(name, "the refit: keep"));
    return keep_step(train.schema(), terms);
  }

  bool operator==(const Selection&) const = default;
};

/// The terms that a strategy must keep, tuned or not.
template <class S>
[[nodiscard]] std::vector<std::string> kept_by(const S& strategy) {
  if constexpr (requires { std::vector<std::string>(strategy.keep); }) {
    return strategy.keep;
  } else if constexpr (requires { strategy.strategy; }) {
    return kept_by(strategy.strategy);
  } else {
    return {};
  }
}

/// Drops from a strategy's options the terms of `whole` that `part` lacks. Other names stay, to be refused.
template <class S>
void forget_unselected(S& strategy, const Schema& whole, const Schema& part) {
  const auto unselected = [&](const std::string& name) { return whole.has(name) && !part.has(name); };
  if constexpr (requires { strategy.linear.front().size(); }) std::erase_if(strategy.linear, unselected);
  if constexpr (requires { strategy.term_weights.begin()->first; })
    std::erase_if(strategy.term_weights, [&](const auto& entry) { return unselected(entry.first); });
  if constexpr (requires { strategy.strategy; }) forget_unselected(strategy.strategy, whole, part);
}

}  // namespace detail

/// Fits `selector`, then `fitter` on the terms that it selected and those that the fitter must `keep`. A selector is
/// any strategy whose model has `selected()`, or a `UnivariateScreen`. An empty selection gives the null model.
template <class Selector, class Fitter>
struct SelectThenRefit {
  Selector selector{};
  Fitter fitter{};

  template <class Data>
  [[nodiscard]] auto fit(const Data& train) const {
    if constexpr (check_model_strategy<Fitter, Data>()) {
      auto [step, data] = detail::transformed(detail::Selection<Selector>{selector, detail::kept_by(fitter)}, train);
      Fitter refit = fitter;
      detail::forget_unselected(refit, train.schema(), step.schema);
      return RefittedModel<Fitted<Fitter, Data>>{{std::move(step), refit.fit(data)}};
    }
  }
};

}  // namespace foldwise
