#pragma once

#include <cstdint>
#include <foldwise/core/error.hpp>
#include <foldwise/core/types.hpp>
#include <memory>
#include <type_traits>
#include <utility>

namespace foldwise {

/// How a borrowed matrix lies in memory.
enum class Layout : std::uint8_t { column_major, row_major };

/// A matrix of predictor values: owned if made from an Eigen matrix or expression, the host's if made by `borrow`.
class Values {
 public:
  using Strides = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  using View = Eigen::Map<const Eigen::MatrixXd, Eigen::Unaligned, Strides>;

  // NOLINTBEGIN(google-explicit-constructor): a matrix is passed as it is
  Values(Eigen::MatrixXd&& matrix) : Values(std::make_shared<const Eigen::MatrixXd>(std::move(matrix))) {}
  template <class Derived>
  Values(const Eigen::MatrixBase<Derived>& matrix) : Values(std::make_shared<const Eigen::MatrixXd>(matrix)) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] View view() const { return {data_, rows_, columns_, Strides(column_step_, row_step_)}; }

  /// Element (i, j) is data[i * row_step + j * column_step]. Nothing is copied or kept alive.
  [[nodiscard]] static Values borrowed(const double* data, Index rows, Index columns, Index row_step,
                                       Index column_step) {
    if (rows < 0 || columns < 0)
      detail::refuse_value("borrow: the shape", detail::concat(rows, " x ", columns), "not be negative");
    if (data == nullptr && rows > 0 && columns > 0)
      detail::refuse_value("borrow: the pointer", "null", "point to the values");
    return {data, rows, columns, row_step, column_step};
  }

 private:
  Values(const double* data, Index rows, Index columns, Index row_step, Index column_step)
      : data_(data), rows_(rows), columns_(columns), row_step_(row_step), column_step_(column_step) {}
  explicit Values(std::shared_ptr<const Eigen::MatrixXd> owner)
      : Values(owner->data(), owner->rows(), owner->cols(), 1, owner->rows()) {
    owner_ = std::move(owner);
  }

  const double* data_;
  Index rows_, columns_, row_step_, column_step_;
  std::shared_ptr<const Eigen::MatrixXd> owner_;
};

/// Lends a matrix, a map or a named block, row- or column-major. It must stay alive and unchanged while a data set or a
/// validation result made from it is in use. Models never refer to it.
template <class Matrix>
  requires std::is_same_v<typename Matrix::Scalar, double> && ((Matrix::Flags & Eigen::DirectAccessBit) != 0)
[[nodiscard]] Values borrow(const Matrix& matrix) {
  return Values::borrowed(matrix.data(), matrix.rows(), matrix.cols(), matrix.rowStride(), matrix.colStride());
}

/// A temporary would be gone before the data set is used: name it, or pass it without `borrow` to hand it over.
template <class Matrix>
Values borrow(const Matrix&& temporary) = delete;

[[nodiscard]] inline Values borrow(const double* data, Index rows, Index columns, Layout layout) {
  return layout == Layout::row_major ? Values::borrowed(data, rows, columns, columns, 1)
                                     : Values::borrowed(data, rows, columns, 1, rows);
}

}  // namespace foldwise
