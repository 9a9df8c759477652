#pragma once

#include <algorithm>
#include <foldwise/core/detail/sort.hpp>
#include <foldwise/core/detail/text_table.hpp>
#include <foldwise/data/schema.hpp>
#include <foldwise/validate/figure.hpp>
#include <ostream>
#include <string>

namespace foldwise {

/// For each term of the data, the share of the fitted folds whose model uses it.
struct SelectionFrequency {
  Schema schema;
  Eigen::VectorXd share;  ///< By term. NaN if every fold failed.
  FoldCounts counts;

  [[nodiscard]] double operator[](const std::string& term) const {
    return share[schema.find(term, "selection_frequency")];
  }

  /// Lists the terms that were ever selected, the most frequent first.
  friend std::ostream& operator<<(std::ostream& out, const SelectionFrequency& frequency) {
    Rows order = detail::sequence(frequency.share.size());
    std::erase_if(order, [&](Index t) { return !(frequency.share[t] > 0); });
    detail::sort_by(order, [&](Index t) { return -frequency.share[t]; });
    detail::TextTable table({"term", "selected"});
    for (const Index t : order)
      table.add({frequency.schema.term(t).name, detail::fixed(100 * frequency.share[t], 0) + '%'});
    out << table << detail::counted(frequency.share.size() - std::ssize(order), "term") << " never selected in "
        << detail::counted(frequency.counts.folds - frequency.counts.failed, "fold");
    if (!frequency.counts.remark().empty()) out << "; " << frequency.counts.remark();
    return out << ".\n";
  }
};

}  // namespace foldwise
