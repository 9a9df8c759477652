// All that differs between the exports of QuantStudio, ABI SDS, Bio-Rad CFX, LightCycler and a plain long table.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <foldwise/qpcr/wells.hpp>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace foldwise::detail {

/// A label in lower case without its separators, so that "Sample Name", "sample_name" and "SampleName" are one.
[[nodiscard]] inline std::string squeezed(std::string_view label) {
  std::string key = lower_case(label);
  constexpr std::string_view no_break_space = "\u00A0";
  for (std::size_t place = key.find(no_break_space); place != std::string::npos; place = key.find(no_break_space))
    key.erase(place, no_break_space.size());
  std::erase_if(key, [](char c) { return c == ' ' || c == '_' || c == '.'; });
  return key;
}

/// The place of a word in a list with spaces between, as an offset; `npos` if it is not there.
[[nodiscard]] inline std::size_t place_among(std::string_view word, std::string_view list) {
  for (std::size_t first = 0, end = 0; first < list.size(); first = end + 1) {
    end = std::min(list.find(' ', first), list.size());
    if (list.substr(first, end - first) == word) return first;
  }
  return std::string_view::npos;
}

[[nodiscard]] inline bool is_among(std::string_view word, std::string_view list) {
  return place_among(word, list) != std::string_view::npos;
}

/// A header as `squeezed` gives it, without the dye that follows in "Ct SYBR" and "Target SYBR".
[[nodiscard]] inline std::string header_key(std::string_view header) {
  std::string key = squeezed(header);
  for (const std::string_view stem : {"ct", "target", "amount"})
    if (key.starts_with(stem) && is_among(key.substr(stem.size()), "sybr fam vic hex joe tet tamra rox cy5"))
      return std::string(stem);
  return key;
}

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
  dye,
  amp_status,
  no_amp,
  call,
  status
};

/// The headers of each field, as `header_key` gives them. Of several in one file, the earliest here is taken.
inline constexpr std::array<std::pair<Field, std::string_view>, 16> export_headers{{
    // Applied Biosystems writes a Cyrillic letter for a small T.
    {Field::cq, "cq ct c\u0442 cp crt c(t) crossingpoint"},
    {Field::position, "wellposition pos position well"},
    {Field::sample, "samplename sample sampleid name id"},
    {Field::target, "targetname target detectorname detector gene genename assayname assay targetid"},
    {Field::role, "task content role assayrole combinedsampleandtargettype welltype sampletype type"},
    {Field::omit, "omit omitted exclude excluded"},
    {Field::include, "include"},
    {Field::plate, "plate plateid platename platebarcode"},
    {Field::dye, "fluor"},  // stands for the target where CFX names none
    {Field::batch, "batch"},
    {Field::quantity, "quantity startingquantity(sq) concstd amount"},
    {Field::dilution, "standard"},  // LightCycler's: the known quantity, or 0 in a well that is no standard
    {Field::amp_status, "ampstatus"},
    {Field::no_amp, "noamp"},
    {Field::call, "call"},
    {Field::status, "status flag flags"},
}};

[[nodiscard]] inline std::optional<Field> field_named(const std::string& key) {
  for (const auto& [field, keys] : export_headers)
    if (is_among(key, keys)) return field;
  return std::nullopt;
}

/// What an empty or N/A Cq means.
enum class Blank : std::uint8_t { ambiguous, non_detect, no_result };

enum class Layout : std::uint8_t { plain, applied_biosystems, cfx, lightcycler, rdes };

/// Where each field lies in a header.
class ExportColumns {
 public:
  template <class = void>
  explicit ExportColumns(std::vector<std::string> headers) : headers_(std::move(headers)), keys_(headers_.size()) {
    std::transform(headers_.begin(), headers_.end(), keys_.begin(), header_key);
    for (const auto& [field, keys] : export_headers) {
      std::size_t earliest = std::string_view::npos;
      for (Index c = 0; c < width(); ++c)
        if (const std::size_t place = place_among(key(c), keys); place < earliest) {
          earliest = place;
          cells_[field] = c;
        }
    }
    const auto both = [&](std::string_view one, std::string_view other) {
      return contains(keys_, one) && contains(keys_, other);
    };
    if (both("include", "cp") || both("include", "crossingpoint"))
      layout_ = Layout::lightcycler;
    else if (both("fluor", "content"))
      layout_ = Layout::cfx;
    else if (both("task", "wellposition") || both("task", "detector") || both("task", "detectorname"))
      layout_ = Layout::applied_biosystems;
    else if (both("sampletype", "targettype"))
      layout_ = Layout::rdes;
  }

  [[nodiscard]] Index width() const { return std::ssize(headers_); }
  [[nodiscard]] bool has(Field field) const { return cells_.contains(field); }
  [[nodiscard]] Index cell(Field field) const { return cells_.at(field); }
  [[nodiscard]] const std::string& header(Index cell) const { return at(headers_, cell); }
  [[nodiscard]] const std::string& key(Index cell) const { return at(keys_, cell); }
  [[nodiscard]] Layout layout() const { return layout_; }

  /// The field that is read from this cell, if any is.
  [[nodiscard]] std::optional<Field> field_at(Index cell) const {
    for (const auto& [field, position] : cells_)
      if (position == cell) return field;
    return std::nullopt;
  }

  /// The first header that is there twice and gives a field; empty if none does.
  [[nodiscard]] std::string doubled() const {
    for (const auto& [field, position] : cells_)
      if (std::count(keys_.begin(), keys_.end(), key(position)) > 1) return lower_case(header(position));
    return {};
  }

  [[nodiscard]] bool names_results() const { return has(Field::cq) && (has(Field::position) || has(Field::sample)); }

  /// LightCycler and CFX leave a non-detect blank, and Applied Biosystems writes "Undetermined".
  [[nodiscard]] Blank blank() const {
    if (layout_ == Layout::lightcycler || layout_ == Layout::cfx) return Blank::non_detect;
    return layout_ == Layout::applied_biosystems ? Blank::no_result : Blank::ambiguous;
  }

 private:
  std::vector<std::string> headers_, keys_;
  std::map<Field, Index> cells_;
  Layout layout_ = Layout::plain;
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

}  // namespace foldwise::detail
