#pragma once

#include <cstddef>
#include <foldwise/core/detail/memory_hints.hpp>
#include <foldwise/core/limits.hpp>

namespace foldwise::detail {

/// An uninitialized matrix that may be as large as the data, or larger.
template <class Matrix = Eigen::MatrixXd>
[[nodiscard]] Matrix large_matrix(Index rows, Index columns) {
  constexpr std::size_t each = sizeof(typename Matrix::Scalar);
  require_room(static_cast<double>(rows) * static_cast<double>(columns) * each,
               "use fewer rows, columns, categories, penalties or times", "a matrix of ", rows, " x ", columns);
  Matrix result(rows, columns);
  prefer_huge_pages(result.data(), static_cast<std::size_t>(result.size()) * each);
  return result;
}

}  // namespace foldwise::detail
