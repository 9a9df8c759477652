// From wells to one value for each sample and target. Nothing here is learned from other samples.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <foldwise/core/cq_terms.hpp>
#include <foldwise/qpcr/wells.hpp>
#include <map>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

struct ReplicateOptions {
  double limit = usual_cq_limit;  ///< A Cq from here on is a non-detect.
  double largest_spread = 0.5;    ///< Replicates further apart, in cycles, are discordant.
  double largest_conflict = 1;    ///< Two plates that differ by more for one sample and target are an error.
  /// Samples that are on every plate, to measure its drift. They get no row of their own.
  std::vector<std::string> calibrators{};
  std::vector<std::string> required{};  ///< Samples without a Cq for one of these targets are left out and listed.
};

/// One sample's result for one target.
struct CqResult {
  enum class State : std::uint8_t { not_run, non_detect, measured };

  State state = State::not_run;
  double cq = missing;
  double calibrator = missing;  ///< The mean Cq of the calibrators for this target, on the same plates.
};

/// Replicates that disagree: in their Cq, or in whether anything was detected.
struct Discordance {
  std::string sample, target, plate;
  double spread;
  Index detected, wells;
};

namespace detail {

/// The wells of one sample and target on one plate.
struct Replicates {
  std::vector<double> detected{};
  Index wells = 0;
  std::string place{};

  [[nodiscard]] double spread() const {
    return detected.empty() ? 0
                            : *std::max_element(detected.begin(), detected.end()) -
                                  *std::min_element(detected.begin(), detected.end());
  }

  /// The mean of those that were detected, if at least half were. It is summed in order of size, not of the wells.
  [[nodiscard]] CqResult result() const {
    if (2 * std::ssize(detected) < wells) return {CqResult::State::non_detect};
    const std::multiset<double> sorted(detected.begin(), detected.end());
    return {CqResult::State::measured,
            std::accumulate(sorted.begin(), sorted.end(), 0.0) / static_cast<double>(sorted.size())};
  }
};

/// By sample, target and plate.
using ReplicateMap = std::map<std::string, std::map<std::string, std::map<std::string, Replicates>>>;

/// The wells of samples that have a result and were not omitted.
[[nodiscard]] inline ReplicateMap gather_replicates(const Wells& wells, double limit) {
  ReplicateMap result;
  for (const Well& well : wells) {
    if (well.role != WellRole::sample) continue;
    if (well.target.empty() && !well.omitted)
      refuse(well.place,
             ": the well has no target; for an export without targets, such as LightCycler's, give a plate map "
             "(--plate-map)");
    if (well.target.empty()) continue;
    auto& plates = result[well.sample][well.target];  // a sample keeps its row even if all its wells are omitted
    if (well.omitted || (std::isnan(well.cq) && !well.non_detect)) continue;
    Replicates& its = plates[well.plate];
    if (its.wells++ == 0) its.place = well.place;
    if (well.cq < limit) its.detected.push_back(well.cq);
  }
  return result;
}

/// The mean Cq of the calibrators for a target on a plate. Each must have been measured, or the mean would shift.
[[nodiscard]] inline double calibrator_cq(const ReplicateMap& all, const std::vector<std::string>& calibrators,
                                          const std::string& target, const std::string& plate) {
  double sum = 0;
  for (const std::string& name : calibrators) {
    const auto& targets = all.at(name);
    const bool run = targets.contains(target) && targets.at(target).contains(plate);
    const double cq = run ? targets.at(target).at(plate).result().cq : missing;
    if (std::isnan(cq))
      refuse("the calibrator ", quote(name), run ? " was not detected" : " has no well", " for ", quote(target),
             " on plate ", quote(plate),
             ", so that run's drift is unknown; run it again, or leave that plate or that calibrator out");
    sum += cq;
  }
  return calibrators.empty() ? missing : sum / static_cast<double>(calibrators.size());
}

/// The mean over the plates, which must agree once their drift is taken off.
[[nodiscard]] inline CqResult across_plates(const ReplicateMap& all, const std::string& sample,
                                            const std::string& target, const ReplicateOptions& options) {
  const std::map<std::string, Replicates>& plates = all.at(sample).at(target);
  const auto is_measured = [](const auto& entry) { return entry.second.result().state == CqResult::State::measured; };
  if (std::none_of(plates.begin(), plates.end(), is_measured))
    return {plates.empty() ? CqResult::State::not_run : CqResult::State::non_detect};
  CqResult mean{CqResult::State::measured, 0, 0};
  std::vector<std::pair<double, std::string>> values;  // a non-detect counts as the limit
  for (const auto& [plate, replicates] : plates) {
    const CqResult one = replicates.result();
    const bool measured = one.state == CqResult::State::measured;
    values.emplace_back((measured ? one.cq : options.limit) -
                            (options.calibrators.empty() ? 0 : calibrator_cq(all, options.calibrators, target, plate)),
                        concat(measured ? "Cq " + fixed(one.cq, 2) : "a non-detect", " on plate ", quote(plate), " (",
                               replicates.place, ')'));
  }
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  if (high->first - low->first > options.largest_conflict)
    refuse("the sample ", quote(sample), " has conflicting values for ", quote(target), ": ", low->second, ", and ",
           high->second,
           ". Omit the wrong wells; if it is a calibrator, name it as one; if runs drift, name their calibrators "
           "(--calibrators)");
  double count = 0;
  for (const auto& [plate, replicates] : plates) {
    if (replicates.result().state != mean.state) continue;
    mean.cq += replicates.result().cq;
    mean.calibrator += calibrator_cq(all, options.calibrators, target, plate);
    ++count;
  }
  return {mean.state, mean.cq / count, mean.calibrator / count};
}

}  // namespace detail

}  // namespace foldwise
