#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <foldwise/qpcr/export_columns.hpp>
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

/// The rows of a plate map, by plate and well. Without a plate column, a map serves every plate.
class PlateMap {
 public:
  explicit PlateMap(const Table& table) : columns_(table.names()), source_(table.source()) {
    if (!columns_.has(Field::position) || !(columns_.has(Field::sample) || columns_.has(Field::target)))
      refuse(source_,
             " is no plate map: it needs a row for each well, with the columns well, and sample or target; it has ",
             listed(table.names()));
    for (Index i = 0; i < table.rows(); ++i) {
      std::vector<std::string> cells;
      cells.reserve(table.names().size());
      for (Index j = 0; j < table.columns(); ++j) cells.push_back(table.is_missing(i, j) ? "" : table.text(i, j));
      const std::string position = well_position(columns_.text(cells, Field::position));
      if (position.empty()) table.reject(i, columns_.cell(Field::position), "is no well, such as A1");
      if (columns_.has(Field::quantity) && !table.is_missing(i, columns_.cell(Field::quantity)))
        at(cells, columns_.cell(Field::quantity)) =
            digits(table.subset({i}).numbers(table.name(columns_.cell(Field::quantity)))[0]);
      const std::string plate = columns_.text(cells, Field::plate);
      if (!rows_.try_emplace({plate, position}, std::move(cells)).second)
        table.reject(i, columns_.cell(Field::position), "is there twice; give each well of a plate one row");
    }
  }

  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] bool gives(Field field) const { return columns_.has(field); }
  [[nodiscard]] bool has(const Well& well) const { return rows_.contains(key(well)); }
  [[nodiscard]] std::string text(const Well& well, Field field) const {
    return has(well) ? columns_.text(rows_.at(key(well)), field) : "";
  }

 private:
  [[nodiscard]] std::pair<std::string, std::string> key(const Well& well) const {
    return {gives(Field::plate) ? well.plate : "", well.position};
  }

  ExportColumns columns_;
  std::string source_;
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> rows_;
};

class ExportReader {
 public:
  ExportReader(std::string text, const CqFileOptions& options, std::string source)
      : source_(std::move(source)),
        options_(options),
        ends_in_line_(text.ends_with('\n') || text.ends_with('\r')),
        text_(checked_text(source_, std::move(text))) {
    if (options.plate_map) map_.emplace(*options.plate_map);
    find_header();
    if (!columns_.doubled().empty())
      refuse(source_, " has two columns named ", quote(columns_.doubled()), "; remove one");
  }

  [[nodiscard]] Wells read() const {
    std::vector<const Record*> rows;
    bool in_results = true;
    for (std::size_t r = header_ + 1; r < tokens_.records.size(); ++r) {
      const Record& record = tokens_.records[r];
      const bool opens_section =
          tokens_.extent(text_, record) == 1 && bare(tokens_.raw(text_, record, 0)).starts_with('[');
      in_results = in_results && !opens_section;
      if (!in_results && ExportColumns(cells_of(record)).names_results())
        refuse(source_, " has a second table of results on line ", record.line, "; save each in a file of its own");
      if (in_results && !is_note(record)) rows.push_back(&record);
    }
    if (rows.empty()) refuse(source_, " has no wells below its header on line ", tokens_.records[header_].line);
    if (!ends_in_line_ && rows.size() > 1 && rows.back() == &tokens_.records.back() &&
        rows.back()->count < rows[rows.size() - 2]->count)
      refuse(source_, " ends in the middle of line ", rows.back()->line, "; export it again");
    // Quantities have thousands separators, so the Cq values settle the decimal mark.
    const auto has_comma = [&](const Record* record) {
      return text_of(*record, Field::cq).find(',') != std::string::npos;
    };
    const NumberFormat format{.mark = std::any_of(rows.begin(), rows.end(), has_comma) ? ',' : '.', .stated = true};
    Wells wells;
    wells.reserve(rows.size());
    for (const Record* record : rows) wells.add(read_well(*record, format));
    if (map_ && std::none_of(wells.begin(), wells.end(), [&](const Well& well) { return map_->has(well); }))
      refuse(map_->source(), " has none of the wells of ", source_, ", such as ", quote(wells[0].position),
             " on plate ", quote(wells[0].plate));
    return wells;
  }

 private:
  [[nodiscard]] std::vector<std::string> cells_of(const Record& record) const {
    std::vector<std::string> cells(record.count);
    for (Index c = 0; c < record.count; ++c) at(cells, c) = decoded(tokens_.raw(text_, record, c));
    return cells;
  }

  /// Empty if the header or the row lacks the field.
  [[nodiscard]] std::string text_of(const Record& record, Field field) const {
    if (!columns_.has(field) || columns_.cell(field) >= record.count) return {};
    return decoded(tokens_.raw(text_, record, columns_.cell(field)));
  }

  /// The first line, under any delimiter, that names a Cq column and a well or a sample. Preambles and other sections
  /// name none.
  void find_header() {
    std::uint32_t bad_quote = 0;
    for (const char delimiter : {'\t', ',', ';', '|'}) {
      if (text_.find(delimiter) == std::string::npos) continue;
      tokens_ = Tokenizer(text_, delimiter).read();
      bad_quote = bad_quote == 0 ? tokens_.bad_quote_line : bad_quote;
      for (header_ = 0; header_ < tokens_.records.size(); ++header_) {
        if (tokens_.records[header_].count < 2) continue;
        columns_ = ExportColumns(cells_of(tokens_.records[header_]));
        if (!columns_.names_results()) continue;
        if (tokens_.bad_quote_line >= tokens_.records[header_].line) refuse_quote(source_, tokens_.bad_quote_line);
        require_within_limits(source_, tokens_);
        return;
      }
    }
    refuse(source_, " has an unknown layout: no line names both a Cq column (Cq, Ct or Cp) and a well or sample column",
           bad_quote == 0 ? "" : concat(", though a stray quote on line ", bad_quote, " may hide it"),
           ". Export the results of QuantStudio, SDS, CFX or LightCycler as text, or give a table with the columns "
           "sample, target and cq");
  }

  /// A line below the wells, such as "Analysis Type,Singleplex": it has no Cq, and names no well.
  [[nodiscard]] bool is_note(const Record& record) const {
    if (!text_of(record, Field::cq).empty()) return false;
    const std::vector<std::string> cells = cells_of(record);
    const auto filled = std::ssize(cells) - std::count(cells.begin(), cells.end(), "");
    const bool key_and_value =
        filled == 2 && !cells[0].empty() && well_position(cells[0]).empty() && columns_.cell(Field::cq) > 2;
    if (columns_.has(Field::position)) return key_and_value || well_position(text_of(record, Field::position)).empty();
    return filled == 1;
  }

  [[nodiscard]] Well read_well(const Record& record, const NumberFormat& format) const {
    Well well{.place = concat(source_, ", line ", record.line)};
    if (record.count <= columns_.cell(Field::cq) || tokens_.extent(text_, record) > columns_.width())
      refuse(well.place, " has ", counted(record.count, "cell"), " but the header has ", columns_.width(),
             "; export the file again, or mend the line");
    well.plate = text_of(record, Field::plate);
    if (well.plate.empty() && columns_.has(Field::plate) && options_.plate.empty())
      refuse(well.place, ": the plate is empty; fill it in");
    if (well.plate.empty() && options_.plate.empty()) well.plate_file = source_;
    if (well.plate.empty())
      well.plate = options_.plate.empty() ? std::filesystem::path(source_).stem().string() : options_.plate;
    well.position = well_position(text_of(record, Field::position));
    if (well.position.empty() && columns_.has(Field::position))
      refuse(well.place, ": ", quote(text_of(record, Field::position)),
             " is no well, such as A1; a file holds one table of wells");

    const auto mapped = [&](Field field) { return map_ && map_->gives(field); };
    const auto label = [&](Field field) {
      std::string text = mapped(field) ? map_->text(well, field) : text_of(record, field);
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
    well.omitted =
        flag(well, text_of(record, Field::omit), false) || !flag(well, text_of(record, Field::include), true);
    read_result(text_of(record, Field::cq), well);
    return well;
  }

  static bool flag(const Well& well, const std::string& text, bool otherwise) {
    constexpr std::array<std::string_view, 8> words{"true", "yes", "y", "1", "false", "no", "n", "0"};
    if (text.empty()) return otherwise;
    if (!contains(words, lower_case(text)))
      refuse(well.place, ": the omit or include flag is ", quote(text), "; write true or false");
    return contains(std::span(words).first(4), lower_case(text));
  }

  void read_result(const std::string& text, Well& well) const {
    well.non_detect = says_undetected(text);
    if (well.non_detect) return;
    if (!says_missing(text)) {
      well.cq = cq_number(text);
      if (!(well.cq > 0 && well.cq < 100))
        refuse(well.place, ": ", quote(text),
               " is no Cq; write a number between 0 and 100, or Undetermined for a non-detect");
      return;
    }
    if (!options_.blank_is_non_detect && columns_.blank() == Blank::ambiguous && !well.omitted &&
        well.role != WellRole::unlabelled)
      refuse(well.place, ": the Cq is ", text.empty() ? "empty" : quote(text),
             ", which could be a non-detect or a well with no result; write Undetermined for non-detects, and say what "
             "blanks mean (`blank_is_non_detect`)");
    well.non_detect = options_.blank_is_non_detect.value_or(columns_.blank() == Blank::non_detect);
  }

  std::string source_;
  CqFileOptions options_;
  bool ends_in_line_;
  std::string text_;
  std::optional<PlateMap> map_;
  Tokens tokens_;
  std::size_t header_ = 0;
  ExportColumns columns_{std::vector<std::string>()};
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
