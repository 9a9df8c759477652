#pragma once

#include <cmath>
#include <foldwise/core/detail/text_table.hpp>
#include <foldwise/qpcr/replicates.hpp>
#include <map>
#include <ostream>
#include <set>
#include <string>
#include <vector>

namespace foldwise {

/// Cq against log10 of the known quantity, for each target that has standards. Plates share the slope, and each has its
/// own intercept, since runs drift.
struct StandardCurves {
  struct Curve {
    std::string target;
    Index wells;
    double slope, r_squared;

    /// The factor by which a cycle multiplies the template: 2 is 100%.
    [[nodiscard]] double efficiency() const { return std::pow(10.0, -1 / slope); }
  };

  std::vector<Curve> curves;

  /// For `NormaliseCq`.
  template <class = void>
  [[nodiscard]] std::map<std::string, double> efficiencies() const {
    std::map<std::string, double> result;
    for (const Curve& curve : curves) result[curve.target] = curve.efficiency();
    return result;
  }

  friend std::ostream& operator<<(std::ostream& out, const StandardCurves& all) {
    detail::TextTable table({"target", "wells", "slope", "R2", "efficiency"});
    for (const Curve& curve : all.curves)
      table.add({curve.target, detail::concat(curve.wells), detail::fixed(curve.slope),
                 detail::fixed(curve.r_squared, 4), detail::fixed(100 * (curve.efficiency() - 1), 1) + '%'},
                std::abs(curve.efficiency() - 2) > 0.1 || curve.r_squared < 0.98
                    ? "outside 90 to 110%, or R2 under 0.98"
                    : "");
    return out << table;
  }
};

/// From the standards that were not omitted and have a Cq under `limit`.
template <class = void>
[[nodiscard]] StandardCurves standard_curves(const Wells& wells, double limit = ReplicateOptions{}.limit) {
  std::map<std::string, std::map<std::string, std::vector<const Well*>>> by_target;
  for (const Well& well : wells) {
    if (well.role != WellRole::standard || well.omitted || !(well.cq < limit)) continue;
    if (!(well.quantity > 0 && well.quantity < detail::infinity) || well.target.empty())
      detail::refuse(detail::cause_at("bad_standard", well, well.target), well.place,
                     ": the standard has no target, or no positive quantity; give it both, or omit it");
    by_target[well.target][well.plate].push_back(&well);
  }
  if (by_target.empty())
    detail::refuse({.code = "no_standards"},
                   "the exports have no standards with a Cq; give the efficiencies yourself, or leave them at 2");
  StandardCurves result;
  for (const auto& [target, plates] : by_target) {
    double xx = 0;  // sums of products about each plate's means
    double xy = 0;
    double yy = 0;
    std::set<double> quantities;
    Index count = 0;
    for (const auto& [plate, its] : plates) {
      double mean_x = 0;
      double mean_y = 0;
      for (const Well* well : its) {
        mean_x += std::log10(well->quantity) / static_cast<double>(its.size());
        mean_y += well->cq / static_cast<double>(its.size());
        quantities.insert(well->quantity);
      }
      for (const Well* well : its) {
        const double x = std::log10(well->quantity) - mean_x;
        const double y = well->cq - mean_y;
        xx += x * x;
        xy += x * y;
        yy += y * y;
      }
      count += std::ssize(its);
    }
    if (quantities.size() < 3 || !(xy < -1e-9))
      detail::refuse({.code = "bad_standard_curve", .term = target}, "the standard curve of ", detail::quote(target),
                     " needs 3 quantities or more, on one plate, with the Cq falling as they rise; it has ",
                     quantities.size());
    result.curves.push_back({target, count, xy / xx, xy * xy / (xx * yy)});
  }
  return result;
}

}  // namespace foldwise
