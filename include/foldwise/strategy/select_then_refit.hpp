#pragma once

#include <algorithm>
#include <concepts>
#include <foldwise/preprocess/keep_terms.hpp>
#include <foldwise/strategy/pipeline.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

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
    return selection_step(train.schema(), terms);
  }

  bool operator==(const Selection&) const = default;
};

}  // namespace detail

/// Fits `selector`, then `fitter` on the terms that it selected and those that the fitter must `keep`. A selector is
/// any strategy whose model has `selected()`, or a `UnivariateScreen`. An empty selection gives the null model.
template <class Selector, class Fitter>
struct SelectThenRefit {
  Selector selector{};
  Fitter fitter{};

  template <class Data>
  [[nodiscard]] auto fit(const Data& train) const {
    return Pipeline{detail::Selection<Selector>{selector, detail::kept_by(fitter)}, fitter}.fit(train);
  }
};

}  // namespace foldwise
