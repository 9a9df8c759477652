#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <foldwise/core/types.hpp>

namespace foldwise::detail {

/// One vector register of doubles, through Eigen's portable packets. Eigen's own loops end in single numbers, which
/// for a short column cost as much as all the rest; a loop on these can end on a last load that overlaps.
struct Lanes {
  using Packet = Eigen::internal::packet_traits<double>::type;
  static constexpr Index count = Eigen::internal::packet_traits<double>::size;

  Packet values = Eigen::internal::pset1<Packet>(0);

  [[nodiscard]] static Lanes all(double value) { return {Eigen::internal::pset1<Packet>(value)}; }
  [[nodiscard]] static Lanes load(const double* from) { return {Eigen::internal::ploadu<Packet>(from)}; }
  void store(double* to) const { Eigen::internal::pstoreu(to, values); }

  [[nodiscard]] Lanes times(const Lanes& other) const { return {Eigen::internal::pmul(values, other.values)}; }
  [[nodiscard]] Lanes at_least(const Lanes& other) const { return {Eigen::internal::pmax(values, other.values)}; }
  [[nodiscard]] double sum() const { return Eigen::internal::predux(values); }
  void add_product(const Lanes& a, const Lanes& b) { values = Eigen::internal::pmadd(a.values, b.values, values); }
};

/// One of Eigen's functions: in its vector form where it has one for this processor, and otherwise a number at a time.
template <class Function>
[[nodiscard]] Lanes applied(const Lanes& lanes) {
  if constexpr (Eigen::internal::functor_traits<Function>::PacketAccess) {
    return {Function{}.packetOp(lanes.values)};
  } else {
    std::array<double, Lanes::count> each{};
    lanes.store(each.data());
    for (double& value : each) value = Function{}(value);
    return Lanes::load(each.data());
  }
}

/// out = weight exp(x), where an x under -500 counts as that. `out` is not `x`.
inline void weighted_exponentials(const double* x, const double* weight, Index count, double* out) {
  constexpr double floor = -500;  // clear of the slow subnormal range
  if (count < Lanes::count) {
    for (Index i = 0; i < count % Lanes::count; ++i) out[i] = weight[i] * std::exp(std::max(x[i], floor));
    return;
  }
  for (Index next = 0; next < count; next += Lanes::count) {
    const Index i = std::min(next, count - Lanes::count);
    applied<Eigen::internal::scalar_exp_op<double>>(Lanes::load(x + i).at_least(Lanes::all(floor)))
        .times(Lanes::load(weight + i))
        .store(out + i);
  }
}

/// The logarithm of each value.
[[nodiscard]] inline Eigen::VectorXd logarithms(const Eigen::VectorXd& values) {
  Eigen::VectorXd result(values.size());
  const Index count = values.size();
  for (Index i = 0; count < Lanes::count && i < count; ++i) result[i] = std::log(values[i]);
  for (Index next = 0; count >= Lanes::count && next < count; next += Lanes::count) {
    const Index i = std::min(next, count - Lanes::count);
    applied<Eigen::internal::scalar_log_op<double>>(Lanes::load(&values[i])).store(&result[i]);
  }
  return result;
}

/// For values within exp(-40) and exp(40), of which 16 can be multiplied and share one logarithm.
[[nodiscard]] inline double sum_of_logarithms(const double* values, Index count) {
  const Index whole = count - count % Lanes::count;
  double rest = 1;
  for (Index k = 0; k < count % Lanes::count; ++k) rest *= values[whole + k];
  double sum = std::log(rest);
  for (Index i = 0; i < whole;) {
    Lanes product = Lanes::all(1);
    for (const Index end = std::min(whole, i + 16 * Lanes::count); i < end; i += Lanes::count)
      product = product.times(Lanes::load(values + i));
    sum += applied<Eigen::internal::scalar_log_op<double>>(product).sum();
  }
  return sum;
}

}  // namespace foldwise::detail
