#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cstddef>
#include <limits>
#include <numeric>
#include <vector>

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "foldwise: compile without -ffast-math and -ffinite-math-only; missing values are NaN"
#endif

#ifdef EIGEN_DEFAULT_TO_ROW_MAJOR
#error "foldwise: compile without EIGEN_DEFAULT_TO_ROW_MAJOR; to pass a row-major matrix, give it Eigen::RowMajor"
#endif

namespace foldwise {

/// A signed size or position.
using Index = Eigen::Index;

/// Places in a list of columns, terms or anything else, counted from 0.
using Positions = std::vector<Index>;

/// Positions of rows in a data set.
using Rows = Positions;

/// For parameters only: a view may refer to a temporary, so it is never stored.
using VectorView = const Eigen::Ref<const Eigen::VectorXd>&;
/// The same for a matrix.
using MatrixView = const Eigen::Ref<const Eigen::MatrixXd>&;

/// A matrix to write to.
using MatrixRef = Eigen::Ref<Eigen::MatrixXd>;
/// A vector to write to.
using VectorRef = Eigen::Ref<Eigen::VectorXd>;

/// A predictor value that was not observed.
inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

namespace detail {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// An element of a standard container, by Eigen's signed index.
template <class Container>
[[nodiscard]] constexpr decltype(auto) at(Container& container, Index position) {
  return container[static_cast<std::size_t>(position)];
}

template <class T>
[[nodiscard]] std::vector<T> filled(Index count, const T& value = T{}) {
  return std::vector<T>(static_cast<std::size_t>(count), value);
}

template <class Container, class Item>
[[nodiscard]] bool contains(const Container& container, const Item& item) {
  return std::find(container.begin(), container.end(), item) != container.end();
}

/// 0, 1, ..., count - 1.
[[nodiscard]] inline Positions sequence(Index count) {
  Positions result = filled<Index>(count);
  std::iota(result.begin(), result.end(), Index{0});
  return result;
}

/// The entries of `values` at `positions`. An empty vector stands for "not given" and stays empty.
template <class Vector, class List>
[[nodiscard]] typename Vector::PlainObject take(const Vector& values, const List& positions) {
  typename Vector::PlainObject result(values.size() == 0 ? 0 : static_cast<Index>(positions.size()));
  for (Index i = 0; i < result.size(); ++i) result[i] = values[positions.data()[i]];
  return result;
}

}  // namespace detail
}  // namespace foldwise
