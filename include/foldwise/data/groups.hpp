#pragma once

#include <algorithm>
#include <foldwise/core/detail/text.hpp>
#include <foldwise/core/error.hpp>
#include <foldwise/core/types.hpp>
#include <iterator>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// A label for each row: its batch, subject or stratum. Codes number the distinct labels in sorted order, so they do
/// not depend on the order of the rows. Empty means that no labels were given.
class Groups {
 public:
  Groups() = default;
  // NOLINTBEGIN(google-explicit-constructor): labels are passed as they are
  template <class = void>
  Groups(const std::vector<std::string>& labels) {
    const auto gap = std::find(labels.begin(), labels.end(), "");
    if (gap != labels.end())
      detail::refuse({"missing_value", {}, gap - labels.begin() + 1}, "the batch, subject or stratum in row ",
                     gap - labels.begin() + 1, " is empty; fill it in, or leave the row out");
    encode(labels);
  }
  template <class = void>
  Groups(const std::vector<int>& labels) {
    encode(labels);
  }
  template <class = void>
  Groups(const Eigen::VectorXi& labels) {
    encode(std::vector<int>(labels.begin(), labels.end()));
  }
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] bool empty() const { return names_ == nullptr; }
  [[nodiscard]] Index size() const { return codes_.size(); }

  /// The number of codes, which a subset shares with the whole: some may have no rows. No labels is one group.
  [[nodiscard]] int code_count() const { return empty() ? 1 : static_cast<int>(names_->size()); }
  [[nodiscard]] int code(Index row) const { return empty() ? 0 : codes_[row]; }
  [[nodiscard]] std::string name(int code) const { return empty() ? std::string() : detail::at(*names_, code); }
  [[nodiscard]] std::string label(Index row) const { return name(code(row)); }

  /// The rows of each code.
  template <class = void>
  [[nodiscard]] std::vector<Rows> members() const {
    auto result = detail::filled<Rows>(code_count());
    for (Index row = 0; row < size(); ++row) detail::at(result, codes_[row]).push_back(row);
    return result;
  }

  [[nodiscard]] Groups subset(const Rows& rows) const {
    Groups result;
    result.codes_ = detail::take(codes_, rows);
    result.names_ = names_;
    return result;
  }

  template <class = void>
  bool operator==(const Groups& other) const {
    if (size() != other.size() || codes_ != other.codes_) return false;
    return names_ == other.names_ || (!empty() && !other.empty() && *names_ == *other.names_);
  }

 private:
  template <class Label>
  void encode(const std::vector<Label>& labels) {
    if (labels.empty()) return;
    std::map<Label, int> code_of;
    for (const Label& label : labels) code_of.try_emplace(label);
    std::vector<std::string> names;
    for (auto& [label, code] : code_of) {
      code = static_cast<int>(names.size());
      names.push_back(detail::concat(label));
    }
    names_ = std::make_shared<const std::vector<std::string>>(std::move(names));
    codes_.resize(std::ssize(labels));
    for (Index row = 0; row < size(); ++row) codes_[row] = code_of[detail::at(labels, row)];
  }

  Eigen::VectorXi codes_;
  std::shared_ptr<const std::vector<std::string>> names_;
};

}  // namespace foldwise
