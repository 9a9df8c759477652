#pragma once

#include <algorithm>
#include <foldwise/core/concepts.hpp>
#include <foldwise/data/schema.hpp>
#include <set>
#include <string>
#include <vector>

namespace foldwise::detail {

/// The terms of `schema` that a model uses. One that shows only the names of the original terms is taken to use every
/// term that was made from those alone.
template <class M>
[[nodiscard]] Positions terms_used(const M& model, const Schema& schema) {
  if constexpr (requires { model.terms_used(schema); }) return model.terms_used(schema);
  Positions terms;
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

}  // namespace foldwise::detail
