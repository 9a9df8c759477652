// All that differs between the exports of QuantStudio, ABI SDS, Bio-Rad CFX, LightCycler and a plain long table.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <foldwise/qpcr/wells.hpp>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace foldwise::detail {

/// What a column of an export holds.
enum class Field : std::uint8_t { cq, position, sample, target, role, omit, include, plate, batch, quantity, dilution };

/// The headers of each field, in lower case. Of several in one file, the earliest here is taken.
inline constexpr std::array<std::pair<Field, std::string_view>, 38> export_headers{{
    {Field::cq, "cq"},
    {Field::cq, "ct"},
    {Field::cq, "c\xD1\x82"},  // with the Cyrillic letter that Applied Biosystems writes for a small T
    {Field::cq, "cp"},
    {Field::cq, "crt"},
    {Field::cq, "c(t)"},
    {Field::position, "well position"},
    {Field::position, "pos"},
    {Field::position, "position"},
    {Field::position, "well"},
    {Field::sample, "sample name"},
    {Field::sample, "sample"},
    {Field::sample, "sample id"},
    {Field::sample, "sampleid"},
    {Field::sample, "samplename"},
    {Field::sample, "name"},
    {Field::sample, "id"},
    {Field::target, "target name"},
    {Field::target, "target"},
    {Field::target, "detector name"},
    {Field::target, "detector"},
    {Field::target, "gene"},
    {Field::target, "gene name"},
    {Field::target, "assay"},
    {Field::role, "task"},
    {Field::role, "content"},
    {Field::role, "role"},
    {Field::role, "type"},
    {Field::omit, "omit"},
    {Field::omit, "omitted"},
    {Field::include, "include"},
    {Field::plate, "plate"},
    {Field::plate, "plate id"},
    {Field::plate, "plateid"},
    {Field::batch, "batch"},
    {Field::quantity, "quantity"},
    {Field::quantity, "starting quantity (sq)"},
    {Field::dilution, "standard"},  // LightCycler's: the known quantity, or 0 in a well that is no standard
}};

/// What an empty or N/A Cq means.
enum class Blank : std::uint8_t { ambiguous, non_detect, no_result };

/// Headers that tell the instruments apart: LightCycler, CFX, and Applied Biosystems, which writes "Undetermined".
inline constexpr std::array<std::pair<std::string_view, Blank>, 3> blank_by_header{
    {{"include", Blank::non_detect}, {"fluor", Blank::non_detect}, {"task", Blank::no_result}}};

/// The beginnings of the tasks, or the contents, of wells that hold no sample.
inline constexpr std::array<std::pair<std::string_view, WellRole>, 9> role_by_prefix{
    {{"std", WellRole::standard},
     {"standard", WellRole::standard},
     {"ntc", WellRole::negative_control},
     {"nrt", WellRole::negative_control},
     {"nac", WellRole::negative_control},
     {"neg ctrl", WellRole::negative_control},
     {"pos ctrl", WellRole::positive_control},
     {"negative c", WellRole::negative_control},
     {"positive c", WellRole::positive_control}}};

/// The sample names that mark a control, in a file with no column for that.
inline constexpr std::array<std::string_view, 7> control_names{"ntc",   "nrt",         "h2o", "water",
                                                               "blank", "no template", "-rt"};

/// Where each field lies in a header.
class ExportColumns {
 public:
  explicit ExportColumns(std::vector<std::string> headers) : headers_(std::move(headers)) {
    for (std::string& header : headers_) {
      header = lower_case(header);
      std::replace(header.begin(), header.end(), '_', ' ');
    }
    for (const auto& [field, name] : export_headers) {
      const auto found = std::find(headers_.begin(), headers_.end(), name);
      if (found != headers_.end()) cells_.try_emplace(field, found - headers_.begin());
    }
  }

  [[nodiscard]] Index width() const { return std::ssize(headers_); }
  [[nodiscard]] bool has(Field field) const { return cells_.contains(field); }
  [[nodiscard]] Index cell(Field field) const { return cells_.at(field); }

  /// The field's text among a row's cells; empty if the header or the row lacks it.
  [[nodiscard]] std::string text(const std::vector<std::string>& cells, Field field) const {
    return has(field) && cell(field) < std::ssize(cells) ? at(cells, cell(field)) : "";
  }

  /// The first header that is there twice and gives a field; empty if none does.
  [[nodiscard]] std::string doubled() const {
    for (const auto& [field, position] : cells_)
      if (std::count(headers_.begin(), headers_.end(), at(headers_, position)) > 1) return at(headers_, position);
    return {};
  }

  [[nodiscard]] Blank blank() const {
    for (const auto& [header, meaning] : blank_by_header)
      if (contains(headers_, header)) return meaning;
    return Blank::ambiguous;
  }

 private:
  std::vector<std::string> headers_;
  std::map<Field, Index> cells_;
};

/// "A1" for "a01", and "7" for "07". Empty if the text names no well.
[[nodiscard]] inline std::string well_position(std::string_view text) {
  std::string row;
  for (; !text.empty() && row.size() < 2 && (text.front() | 0x20) >= 'a' && (text.front() | 0x20) <= 'z';
       text.remove_prefix(1))
    row += static_cast<char>(text.front() & ~0x20);
  while (text.starts_with('0')) text.remove_prefix(1);
  return text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos ? "" : row + std::string(text);
}

[[nodiscard]] inline WellRole role_of(const std::string& task, const std::string& sample, double dilution) {
  for (const auto& [prefix, role] : role_by_prefix)
    if (lower_case(task).starts_with(prefix)) return role;
  if (dilution > 0) return WellRole::standard;
  if (contains(control_names, lower_case(sample))) return WellRole::negative_control;
  return sample.empty() ? WellRole::unlabelled : WellRole::sample;
}

}  // namespace foldwise::detail
