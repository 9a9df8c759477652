#pragma once

#include <concepts>
#include <foldwise/regression/least_squares.hpp>
#include <foldwise/survival/cox.hpp>
#include <type_traits>

namespace foldwise::detail {

/// The unpenalized fitter for a kind of data.
template <class Data>
using PlainFitter = std::conditional_t<std::same_as<Data, SurvivalData>, Cox, LeastSquares>;

}  // namespace foldwise::detail
