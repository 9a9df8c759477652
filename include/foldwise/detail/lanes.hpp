#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <foldwise/core/types.hpp>

namespace foldwise::detail {

// Eigen's packets are not its public interface, so they serve only in the releases that they are tested with: 3.4,
// and 5, which still gives its world version as 3. A host can also do without them by defining FOLDWISE_PLAIN_EIGEN,
// alike in all its translation units.
#if !defined(FOLDWISE_PLAIN_EIGEN) && EIGEN_WORLD_VERSION == 3 && (EIGEN_MAJOR_VERSION == 4 || EIGEN_MAJOR_VERSION == 5)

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
  [[nodiscard]] Lanes exp() const { return applied<Eigen::internal::scalar_exp_op<double>>(); }
  [[nodiscard]] Lanes log() const { return applied<Eigen::internal::scalar_log_op<double>>(); }

 private:
  /// One of Eigen's functions: in its vector form where it has one for this processor, or else a number at a time.
  template <class Function>
  [[nodiscard]] Lanes applied() const {
    if constexpr (Eigen::internal::functor_traits<Function>::PacketAccess) {
      return {Function{}.packetOp(values)};
    } else {
      std::array<double, count> each{};
      store(each.data());
      for (double& value : each) value = Function{}(value);
      return load(each.data());
    }
  }
};

#else

/// The same through Eigen's public arrays. The last bits of results may differ, as they do between processors.
struct Lanes {
  static constexpr Index count = std::max<Index>(2, EIGEN_MAX_ALIGN_BYTES / 8);
  using Packet = Eigen::Array<double, count, 1>;

  Packet values = Packet::Zero();

  [[nodiscard]] static Lanes all(double value) { return {Packet::Constant(value)}; }
  [[nodiscard]] static Lanes load(const double* from) { return {Packet::Map(from)}; }
  void store(double* to) const { Packet::Map(to) = values; }

  [[nodiscard]] Lanes times(const Lanes& other) const { return {values * other.values}; }
  [[nodiscard]] Lanes at_least(const Lanes& other) const { return {values.max(other.values)}; }
  [[nodiscard]] double sum() const { return values.sum(); }
  void add_product(const Lanes& a, const Lanes& b) { values += a.values * b.values; }
  [[nodiscard]] Lanes exp() const { return {values.exp()}; }
  [[nodiscard]] Lanes log() const { return {values.log()}; }
};

#endif

/// out = weight exp(x), where an x under -500 counts as that. `out` is not `x`.
inline void weighted_exponentials(const double* x, const double* weight, Index count, double* out) {
  constexpr double floor = -500;  // clear of the slow subnormal range
  if (count < Lanes::count) {
    for (Index i = 0; i < count % Lanes::count; ++i) out[i] = weight[i] * std::exp(std::max(x[i], floor));
    return;
  }
  for (Index next = 0; next < count; next += Lanes::count) {
    const Index i = std::min(next, count - Lanes::count);
    Lanes::load(x + i).at_least(Lanes::all(floor)).exp().times(Lanes::load(weight + i)).store(out + i);
  }
}

/// The logarithm of each value.
[[nodiscard]] inline Eigen::VectorXd logarithms(const Eigen::VectorXd& values) {
  Eigen::VectorXd result(values.size());
  const Index count = values.size();
  for (Index i = 0; count < Lanes::count && i < count; ++i) result[i] = std::log(values[i]);
  for (Index next = 0; count >= Lanes::count && next < count; next += Lanes::count) {
    const Index i = std::min(next, count - Lanes::count);
    Lanes::load(&values[i]).log().store(&result[i]);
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
    sum += product.log().sum();
  }
  return sum;
}

}  // namespace foldwise::detail
