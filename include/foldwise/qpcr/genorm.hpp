#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/detail/moments.hpp>
#include <foldwise/core/detail/text_table.hpp>
#include <foldwise/core/error.hpp>
#include <foldwise/core/types.hpp>
#include <map>
#include <ostream>
#include <set>
#include <string>
#include <vector>

namespace foldwise {

/// geNorm (Vandesompele et al. 2002). A gene's M is the mean, over the others, of the SD of their log2 ratio. The gene
/// with the highest M is dropped, and so on down to two, which cannot be told apart.
struct GeNorm {
  /// The genes from least to most stable.
  std::vector<std::string> order;
  /// For each round, the M of each gene that is still in.
  std::vector<std::map<std::string, double>> rounds;

  /// A gene's M when it was dropped, or at the end.
  [[nodiscard]] double last_m(const std::string& gene) const {
    for (std::size_t k = rounds.size(); k > 0; --k)
      if (rounds[k - 1].contains(gene)) return rounds[k - 1].at(gene);
    detail::refuse({"no_such_term", std::string(gene)}, "geNorm did not rank ", detail::quote(gene));
  }

  friend std::ostream& operator<<(std::ostream& out, const GeNorm& result) {
    detail::TextTable table({"gene", "M among all", "M when dropped"});
    for (auto gene = result.order.rbegin(); gene != result.order.rend(); ++gene)
      table.add({*gene, detail::fixed(result.rounds.front().at(*gene)), detail::fixed(result.last_m(*gene))});
    return out << table << "The most stable come first; the first two tie.\n";
  }
};

/// `log2_values` is samples x genes, and complete: log2 of quantities, or Cq times log2 of the efficiency.
template <class = void>
[[nodiscard]] GeNorm genorm(const Eigen::MatrixXd& log2_values, const std::vector<std::string>& genes) {
  const Index count = log2_values.cols();
  if (count != std::ssize(genes) || std::set(genes.begin(), genes.end()).size() != genes.size())
    detail::refuse({"bad_length"}, "geNorm needs one name for each column, and no name twice");
  if (count < 2 || count > 1000) detail::refuse_value("geNorm: the number of genes", count, "be 2 to 1000");
  if (!std::isfinite(log2_values.sum()))
    detail::refuse({"missing_value"},
                   "geNorm needs a value for every gene in every sample; leave out the samples or the genes with gaps");
  if (log2_values.rows() < 2) throw Error({"too_few_rows"}, "geNorm needs at least 2 samples");
  const auto n = static_cast<double>(log2_values.rows());
  const Eigen::VectorXd share = Eigen::VectorXd::Constant(log2_values.rows(), 1 / n);
  Eigen::MatrixXd variation = Eigen::MatrixXd::Zero(count, count);
  Eigen::VectorXd ratio(share.size());
  for (Index j = 0; j < count; ++j)
    for (Index k = 0; k < j; ++k) {
      for (Index i = 0; i < ratio.size(); ++i) ratio[i] = log2_values(i, j) - log2_values(i, k);
      variation(j, k) = variation(k, j) = detail::Moments(ratio, share).scale * std::sqrt(n / (n - 1));
    }

  GeNorm result;
  Rows left = detail::sequence(count);
  for (;;) {
    const auto m = [&](Index j) {
      return detail::take(variation.col(j), left).sum() / static_cast<double>(left.size() - 1);
    };
    std::map<std::string, double>& round = result.rounds.emplace_back();
    for (const Index j : left) round[detail::at(genes, j)] = m(j);
    if (left.size() == 2) break;
    const auto worst = std::max_element(left.begin(), left.end(), [&](Index a, Index b) {
      return round[detail::at(genes, a)] < round[detail::at(genes, b)];
    });
    result.order.push_back(detail::at(genes, *worst));
    left.erase(worst);
  }
  for (const Index j : left) result.order.push_back(detail::at(genes, j));
  return result;
}

}  // namespace foldwise
