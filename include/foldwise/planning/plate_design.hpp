#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <foldwise/core/detail/text_table.hpp>
#include <foldwise/planning/detail/balance.hpp>
#include <ostream>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// How samples are to be laid out on plates.
struct PlateOptions {
  Index plate_size = 0;   ///< The samples that fit in one batch.
  double test_share = 0;  ///< Of the samples, to go on plates of their own for a test set.
  std::uint64_t seed = 0;
};

/// Which samples go on which plate. Training plates come first.
struct PlateDesign {
  std::vector<Rows> plates;  ///< Each in random order, for its wells.
  Index training_plates;

  /// Each row's plate, from 1.
  template <class = void>
  [[nodiscard]] Groups labels() const {
    return by_row([](Index plate) { return static_cast<int>(plate + 1); });
  }

  /// Each row's set: "training" or "test".
  template <class = void>
  [[nodiscard]] Groups sets() const {
    return by_row([&](Index plate) { return std::string(plate < training_plates ? "training" : "test"); });
  }

  template <class = void>
  friend std::ostream& operator<<(std::ostream& out, const PlateDesign& design) {
    detail::TextTable table({"plate", "set", "samples"}, 2);
    for (Index p = 0; Rows rows : design.plates) {
      for (Index& row : rows) ++row;
      table.add({detail::concat(p + 1), p < design.training_plates ? "training" : "test", detail::concat(rows.size())},
                "rows " + detail::listed(rows, rows.size()));
      ++p;
    }
    return out << table;
  }

 private:
  template <class Label>
  [[nodiscard]] Groups by_row(const Label& label) const {
    std::size_t rows = 0;
    for (const Rows& plate : plates) rows += plate.size();
    std::vector<decltype(label(0))> result(rows);
    for (Index p = 0; p < std::ssize(plates); ++p)
      for (const Index row : detail::at(plates, p)) detail::at(result, row) = label(p);
    return result;
  }
};

namespace detail {

/// Deals the subjects, the largest first, each to the emptiest of as few plates as will hold them. Plates are numbered
/// from `first`. Returns their number.
template <class = void>
[[nodiscard]] Index fill_plates(const Blocks& units, Rows subjects, Index plate_size, Index first,
                                Positions& plate_of_unit) {
  sort_by(subjects, [&](Index u) { return -units.rows[u]; });
  const Index rows = take(units.rows, subjects).sum();
  for (Index plates = (rows + plate_size - 1) / plate_size;; plates += 1 + plates / 100) {
    std::set<std::pair<Index, Index>> loads;
    for (Index p = 0; p < plates; ++p) loads.emplace(0, first + p);
    for (const Index u : subjects) {
      const auto [load, plate] = loads.extract(loads.begin()).value();
      at(plate_of_unit, u) = plate;
      loads.emplace(load + units.rows[u], plate);
    }
    if (loads.empty() || loads.rbegin()->first <= plate_size) return plates;
  }
}

/// Swaps subjects with as many rows for as long as that lowers the sum over plates of |sum of features|^2 / size.
template <class = void>
void even_out(const Balance& balance, Index plates, Positions& plate_of_unit, Random& random) {
  Eigen::VectorXd importance = Eigen::VectorXd::Ones(balance.features.rows());
  importance.head(balance.variables.front().width).setConstant(3);  // the outcome matters most
  Eigen::MatrixXd sums = importance.asDiagonal() * balance.sums(plate_of_unit, plates);
  const Eigen::VectorXd sizes = balance.sizes(plate_of_unit, plates);
  Eigen::VectorXd moved(sums.rows());
  for (Index tries = 500 * balance.units.count(); tries > 0; --tries) {
    const Index one = random.below(balance.units.count());
    const Index other = random.below(balance.units.count());
    Index& from = at(plate_of_unit, one);
    Index& to = at(plate_of_unit, other);
    if (from == to || balance.units.rows[one] != balance.units.rows[other]) continue;
    moved = importance.cwiseProduct(balance.features.col(one) - balance.features.col(other));
    if (moved.dot(moved - 2 * sums.col(from)) / sizes[from] + moved.dot(moved + 2 * sums.col(to)) / sizes[to] > -1e-9)
      continue;
    sums.col(from) -= moved;
    sums.col(to) += moved;
    std::swap(from, to);
  }
}

}  // namespace detail

/// Assigns the rows to plates that are alike in the outcome and in every predictor, so that a plate's drift cannot pass
/// for a signal. Rows of one subject share a plate, and training and test rows never do.
template <class Data>
[[nodiscard]] PlateDesign assign_plates(const Data& data, const PlateOptions& options) {
  if (!(options.test_share >= 0 && options.test_share < 1))
    detail::refuse_value("the share for testing", options.test_share, "lie in [0, 1)");
  const detail::Balance balance(data);
  const detail::Blocks& units = balance.units;
  if (options.plate_size < units.rows.maxCoeff() || options.plate_size > most_rows)
    detail::refuse_value("the plate size", options.plate_size,
                         detail::concat("be at least ", units.rows.maxCoeff(), ", the most rows that a subject has"));
  Random random(mix_seeds({options.seed, data.context().seed}));
  Rows training = detail::sequence(units.count());
  random.shuffle(training);
  Rows test;
  for (double wanted = std::round(options.test_share * static_cast<double>(data.rows()));
       wanted > 0 && training.size() > 1; training.pop_back()) {
    test.push_back(training.back());
    wanted -= units.rows[training.back()];
  }
  Positions plate_of_unit = detail::filled<Index>(units.count());
  const Index training_plates = detail::fill_plates(units, training, options.plate_size, 0, plate_of_unit);
  const Index plates =
      training_plates + detail::fill_plates(units, test, options.plate_size, training_plates, plate_of_unit);
  detail::even_out(balance, plates, plate_of_unit, random);

  PlateDesign design{detail::filled<Rows>(plates), training_plates};
  for (Index i = 0; i < data.rows(); ++i)
    detail::at(design.plates, detail::at(plate_of_unit, units.of_row[i])).push_back(i);
  for (Rows& plate : design.plates) random.shuffle(plate);
  return design;
}

}  // namespace foldwise
