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
enum class Field : std::uint8_t {
  cq,
  position,
  sample,
  target,
  role,
  omit,
  include,
  plate,
  batch,
  quantity,
  dilution,
  dye
};

/// The headers of each field, in lower case. Of several in one file, the earliest here is taken.
inline constexpr std::array<std::pair<Field, std::string_view>, 43> export_headers{{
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
    {Field::omit, "exclude"},
    {Field::omit, "excluded"},
    {Field::include, "include"},
    {Field::plate, "plate"},
    {Field::plate, "plate id"},
    {Field::plate, "plateid"},
    {Field::plate, "plate name"},
    {Field::plate, "plate barcode"},
    {Field::dye, "fluor"},  // stands for the target where CFX names none
    {Field::batch, "batch"},
    {Field::quantity, "quantity"},
    {Field::quantity, "starting quantity (sq)"},
    {Field::dilution, "standard"},  // LightCycler's: the known quantity, or 0 in a well that is no standard
}};

/// What an empty or N/A Cq means.
enum class Blank : std::uint8_t { ambiguous, non_detect, no_result };

/// The tasks, or the contents, of wells that hold no sample.
inline constexpr std::array<std::pair<std::string_view, WellRole>, 8> role_words{
    {{"std", WellRole::standard},
     {"standard", WellRole::standard},
     {"ntc", WellRole::negative_control},
     {"nrt", WellRole::negative_control},
     {"neg ctrl", WellRole::negative_control},
     {"negative control", WellRole::negative_control},
     {"pos ctrl", WellRole::positive_control},
     {"positive control", WellRole::positive_control}}};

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
      std::erase(header, '\xC2');  // with the next line, a no-break space becomes a plain one
      std::replace(header.begin(), header.end(), '\xA0', ' ');
    }
    for (const auto& [field, name] : export_headers) {
      const auto found = std::find(headers_.begin(), headers_.end(), name);
      if (found != headers_.end()) cells_.try_emplace(field, found - headers_.begin());
    }
  }

  [[nodiscard]] Index width() const { return std::ssize(headers_); }
  [[nodiscard]] bool has(Field field) const { return cells_.contains(field); }
  [[nodiscard]] Index cell(Field field) const { return cells_.at(field); }

  /// The first header that is there twice and gives a field; empty if none does.
  [[nodiscard]] std::string doubled() const {
    for (const auto& [field, position] : cells_)
      if (std::count(headers_.begin(), headers_.end(), at(headers_, position)) > 1) return at(headers_, position);
    return {};
  }

  [[nodiscard]] bool names_results() const { return has(Field::cq) && (has(Field::position) || has(Field::sample)); }

  /// LightCycler and CFX leave a non-detect blank, and Applied Biosystems writes "Undetermined".
  [[nodiscard]] Blank blank() const {
    const auto both = [&](std::string_view one, std::string_view other) {
      return contains(headers_, one) && contains(headers_, other);
    };
    if (both("include", "cp") || both("fluor", "content")) return Blank::non_detect;
    return both("task", "well position") || both("task", "detector") || both("task", "detector name")
               ? Blank::no_result
               : Blank::ambiguous;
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

/// A label in lower case, without the number that may follow it: "ntc" for "NTC-2".
[[nodiscard]] inline std::string unnumbered(const std::string& label) {
  return lower_case(label.substr(0, label.find_last_not_of("0123456789 _-") + 1));
}

[[nodiscard]] inline WellRole role_of(const std::string& task, const std::string& sample, double dilution) {
  const std::string its_word = unnumbered(task);
  for (const auto& [word, role] : role_words)
    if (its_word == word) return role;
  if (dilution > 0) return WellRole::standard;
  if (contains(control_names, unnumbered(sample))) return WellRole::negative_control;
  return sample.empty() ? WellRole::unlabelled : WellRole::sample;
}

}  // namespace foldwise::detail
