#pragma once

#include <foldwise/core/detail/disjoint_sets.hpp>
#include <foldwise/data/detail/identical_rows.hpp>
#include <foldwise/data/groups.hpp>
#include <functional>
#include <mutex>
#include <utility>

namespace foldwise::detail {

/// Which rows of a data set, as it was first built, are one person's: those of one subject, and identical ones. They
/// are found on first use, since a single fit has no need of them.
class Units {
 public:
  Units(Predictors x, std::function<Eigen::MatrixXd()> outcome, Groups subject)
      : x_(std::move(x)), outcome_(std::move(outcome)), subject_(std::move(subject)) {}

  template <class = void>
  [[nodiscard]] int of(Index row) const {
    return found().of_row[row];
  }

  /// Whether some rows are copies of others, beyond what the subjects say.
  template <class = void>
  [[nodiscard]] bool has_copies() const {
    return found().has_copies;
  }

 private:
  struct Found {
    Eigen::VectorXi of_row;
    bool has_copies = false;
  };

  template <class = void>
  [[nodiscard]] const Found& found() const {
    std::call_once(once_, [&] {
      const auto declared = [&](Index row) { return subject_.empty() ? row : subject_.code(row); };
      DisjointSets units(subject_.empty() ? x_.rows() : subject_.code_count());
      for (const auto& [row, copy] : find_copies(x_, outcome_())) {
        found_.has_copies = found_.has_copies || declared(row) != declared(copy);
        units.join(declared(row), declared(copy));
      }
      found_.of_row.resize(x_.rows());
      for (Index i = 0; i < x_.rows(); ++i) found_.of_row[i] = static_cast<int>(units.root(declared(i)));
    });
    return found_;
  }

  Predictors x_;
  std::function<Eigen::MatrixXd()> outcome_;
  Groups subject_;
  mutable std::once_flag once_;
  mutable Found found_;
};

}  // namespace foldwise::detail
