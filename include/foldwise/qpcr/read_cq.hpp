#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <foldwise/qpcr/export_rows.hpp>
#include <foldwise/qpcr/plate_map.hpp>
#include <foldwise/table/cq_cells.hpp>
#include <foldwise/table/read_table.hpp>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace foldwise {

struct CqFileOptions {
  std::string plate{};  ///< Its name, where the file has no plate column. By default, the file's.
  /// A row for each well, with a `well` column and any of `sample`, `target`, `task`, `quantity` and `plate`. They
  /// replace the export's, so a well that the map lacks has none.
  std::optional<Table> plate_map{};
  /// Whether an empty or NA Cq is a non-detect, or a well with no result. Instruments' exports say; a plain table does
  /// not.
  std::optional<bool> blank_is_non_detect{};
};

namespace detail {

class ExportReader {
 public:
  ExportReader(std::string text, const CqFileOptions& options, std::string source)
      : options_(options), export_(std::move(text), std::move(source)) {
    if (options.plate_map) map_.emplace(*options.plate_map);
  }

  [[nodiscard]] Wells read() const {
    const std::vector<Row>& rows = export_.rows();
    // Quantities have thousands separators, so the Cq values settle the decimal mark.
    const auto has_comma = [](const Row& row) { return row.cq.find(',') != std::string::npos; };
    const NumberFormat format{.mark = std::any_of(rows.begin(), rows.end(), has_comma) ? ',' : '.', .stated = true};
    Wells wells;
    wells.reserve(rows.size());
    for (const Row& row : rows) wells.add(read_well(row, format));
    if (map_ && std::none_of(wells.begin(), wells.end(), [&](const Well& well) { return map_->has(well); }))
      refuse({.code = "bad_plate_map"}, map_->source(), " has none of the wells of ", export_.source(), ", such as ",
             quote(wells[0].position), " on plate ", quote(wells[0].plate));
    return wells;
  }

 private:
  using Row = ExportRows::Row;

  [[nodiscard]] Well read_well(const Row& row, const NumberFormat& format) const {
    const Record& record = row.record;
    Well well{.place = concat(export_.source(), ", line ", record.line), .line = record.line};
    well.plate = export_.text_of(record, Field::plate);
    if (well.plate.empty() && export_.columns().has(Field::plate) && options_.plate.empty())
      refuse(cause_at("no_plate", well), well.place, ": the plate is empty; fill it in");
    if (well.plate.empty() && options_.plate.empty()) well.plate_file = export_.source();
    if (well.plate.empty())
      well.plate = options_.plate.empty() ? std::filesystem::path(export_.source()).stem().string() : options_.plate;
    well.position = well_position(export_.text_of(record, Field::position));
    if (well.position.empty() && export_.columns().has(Field::position))
      refuse(cause_at("bad_well", well), well.place, ": ", quote(export_.text_of(record, Field::position)),
             " is no well, such as A1; a file holds one table of wells");

    const auto mapped = [&](Field field) { return map_ && map_->gives(field); };
    const auto label = [&](Field field) {
      std::string text = mapped(field) ? map_->text(well, field) : export_.text_of(record, field);
      if (says_missing(text)) text.clear();
      return text;
    };
    well.sample = label(Field::sample);
    well.target = label(Field::target);
    if (well.target.empty() && !mapped(Field::target)) well.target = label(Field::dye);
    well.batch = label(Field::batch);
    const double dilution = format.read(label(Field::dilution)).value_or(0);
    well.role = role_of(label(Field::role), well.sample, dilution);
    if (well.role == WellRole::standard)
      well.quantity = (mapped(Field::quantity) ? NumberFormat{} : format)
                          .read(label(Field::quantity))
                          .value_or(dilution > 0 ? dilution : missing);
    well.omitted = flag(well, export_.text_of(record, Field::omit), false) ||
                   !flag(well, export_.text_of(record, Field::include), true);
    read_result(row.cq, well);
    return well;
  }

  static bool flag(const Well& well, const std::string& text, bool otherwise) {
    constexpr std::array<std::string_view, 8> words{"true", "yes", "y", "1", "false", "no", "n", "0"};
    if (text.empty()) return otherwise;
    if (!contains(words, lower_case(text)))
      refuse(cause_at("bad_flag", well), well.place, ": the omit or include flag is ", quote(text),
             "; write true or false");
    return contains(std::span(words).first(4), lower_case(text));
  }

  void read_result(const std::string& text, Well& well) const {
    well.non_detect = says_undetected(text);
    if (well.non_detect) return;
    if (!says_missing(text)) {
      well.cq = cq_number(text);
      if (!(well.cq > 0 && well.cq < 100))
        refuse(cause_at("bad_cq", well), well.place, ": ", quote(text),
               " is no Cq; write a number between 0 and 100, or Undetermined for a non-detect");
      return;
    }
    if (!options_.blank_is_non_detect && export_.columns().blank() == Blank::ambiguous && !well.omitted &&
        well.role != WellRole::unlabelled)
      refuse(cause_at("ambiguous_blank", well), well.place, ": the Cq is ", text.empty() ? "empty" : quote(text),
             ", which could be a non-detect or a well with no result; write Undetermined for non-detects, and say what "
             "blanks mean (`blank_is_non_detect`)");
    well.non_detect = options_.blank_is_non_detect.value_or(export_.columns().blank() == Blank::non_detect);
  }

  CqFileOptions options_;
  ExportRows export_;
  std::optional<PlateMap> map_;
};

}  // namespace detail

/// The wells in the text of an export. `source` names it in messages, and by default its plate.
[[nodiscard]] inline Wells parse_cq(std::string text, const CqFileOptions& options = {},
                                    const std::string& source = "the export") {
  return detail::ExportReader(std::move(text), options, source).read();
}

/// Whether the text is a table of wells: it reads as one, and names their positions or targets.
[[nodiscard]] inline bool is_cq_export(const std::string& text) {
  try {
    const Wells wells = parse_cq(text, {.blank_is_non_detect = false});
    return !wells[0].position.empty() || !wells[0].target.empty();
  } catch (const InputError&) {
    return false;
  }
}

/// Reads a text export of QuantStudio, ABI SDS, Bio-Rad CFX or LightCycler, or a plain table with a row for each well.
/// Join several with `Wells::add`.
[[nodiscard]] inline Wells read_cq(const std::filesystem::path& path, const CqFileOptions& options = {}) {
  return parse_cq(detail::read_file(path), options, detail::printable(path.string()));
}

}  // namespace foldwise
