// The columns of an export or a plate map that give no field may still show that two wells are no replicates.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <foldwise/qpcr/detail/well_roles.hpp>
#include <foldwise/table/detail/cq_cells.hpp>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace foldwise::detail {

/// A column that gives no field, with a cell for each well.
template <class = void>
class OtherColumn {
 public:
  OtherColumn(std::string header, std::vector<std::string> cells)
      : header_(std::move(header)), key_(header_key(header_)), cells_(std::move(cells)) {
    for (std::string& cell : cells_)
      if (says_missing(cell)) cell.clear();
  }

  /// Adds each cell to its well: to the sample's name if `split`, or else to its set or its labels.
  void label(std::vector<Well>& wells, bool split, bool has_instrument_flags) const {
    const bool sets = names_sets();
    if (!split && !sets && !describes_contents(has_instrument_flags)) return;
    for (std::size_t k = 0; k < wells.size(); ++k) {
      Well& well = wells[k];
      if (well.role != WellRole::sample) continue;
      if (!split && !sets) {
        well.labels.emplace_back(header_, cells_[k]);
      } else if (!cells_[k].empty()) {
        std::string& name = split ? well.sample : well.set;
        name += name.empty() ? cells_[k] : ' ' + cells_[k];
      }
    }
  }

  /// Makes controls and standards of the samples' wells that it marks as such.
  void mark_controls(std::vector<Well>& wells) const {
    const bool of_tasks = field_named(key_) == Field::role;
    const bool of_rt = is_among(key_, "rt reversetranscription reversetranscriptase");
    std::vector<WellRole> marks(wells.size(), WellRole::sample);
    std::set<std::string_view> unmarked;
    for (std::size_t k = 0; k < wells.size(); ++k) {
      if (of_tasks && is_plainly_task(cells_[k])) marks[k] = role_of_task(cells_[k]).value_or(WellRole::sample);
      // A longer cell is a sentence about a control, such as "NTC was clean".
      constexpr std::size_t longest_mark = 8;
      if ((cells_[k].size() <= longest_mark && marks_negative_control(cells_[k])) ||
          (of_rt && is_among(squeezed(cells_[k]), "- minus no n false 0")))
        marks[k] = WellRole::negative_control;
      if (marks[k] == WellRole::sample) unmarked.insert(wells[k].sample);
    }
    for (std::size_t k = 0; k < wells.size(); ++k) {
      Well& well = wells[k];
      if (marks[k] == WellRole::sample || (well.role != WellRole::sample && well.role != WellRole::unknown_task))
        continue;
      // RT is radiotherapy too, which all the wells of a patient would have in common.
      const bool may_be_therapy = of_rt || (unnumbered(cells_[k]) == "nort" && !of_tasks && !key_.starts_with("prep"));
      if (may_be_therapy && !unmarked.contains(well.sample)) continue;
      well.role = marks[k];
      well.role_from = concat(well.sample, " (", header_, ' ', cells_[k], ')');
    }
  }

 private:
  /// Whether it tells apart the specimens that share a sample's name.
  [[nodiscard]] bool names_sets() const {
    return is_among(key_,
                    "biologicalsetname biologicalset biologicalgroup biologicalgroupname biogroup biogroupname "
                    "biologicalreplicate biorep condition treatment timepoint tissue visit");
  }

  /// Whether it could say what is in a well, as opposed to where the well lies or what was measured in it.
  [[nodiscard]] bool describes_contents(bool has_instrument_flags) const {
    if (is_among(key_, "dilution dose time day")) return true;
    if (names_bookkeeping()) return false;
    std::set<std::string_view> values(cells_.begin(), cells_.end());
    values.erase("");
    const auto all = [&](const auto& test) { return std::all_of(values.begin(), values.end(), test); };
    const auto is_number = [](std::string_view text) { return !std::isnan(cq_number(text)); };
    const auto is_whole = [](std::string_view text) { return text.find_first_of(".,") == std::string_view::npos; };
    const auto is_flag = [](std::string_view text) { return is_among(lower_case(text), "y n true false"); };
    if (values.empty() || (has_instrument_flags && all(is_flag))) return false;
    // Fractions are measurements, and a value of its own for every well is a serial number.
    constexpr std::size_t few_wells = 12;
    const bool serial = values.size() == cells_.size();
    return all(is_number) ? all(is_whole) && !serial : !serial || cells_.size() <= few_wells;
  }

  /// Whether a word of the header is one for a place on the plate, a note, or a result or setting of the analysis.
  [[nodiscard]] bool names_bookkeeping() const {
    const std::string text = lower_case(header_);
    for (std::size_t first = 0, end = 0; first < text.size(); first = end + 1) {
      end = std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz", first), text.size());
      if (is_among(
              std::string_view(text).substr(first, end - first),
              "well pos position row col column rep replicate techrep comment comments note notes color colour flag "
              "flags outlier baseline threshold tm melt peak cq ct cp crt rn rq sq delta mean avg sd se quantity "
              "conc concentration score quality efficiency slope intercept signal"))
        return true;
    }
    return false;
  }

  std::string header_, key_;
  std::vector<std::string> cells_;
};

}  // namespace foldwise::detail
