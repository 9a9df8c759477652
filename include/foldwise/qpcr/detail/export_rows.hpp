// Finds the table of wells in the text of an export, among its preamble, other sections and footer.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <foldwise/qpcr/detail/export_columns.hpp>
#include <foldwise/table/read_table.hpp>
#include <string>
#include <utility>
#include <vector>

namespace foldwise::detail {

template <class = void>
class ExportRows {
 public:
  struct Row {
    Record record;
    std::string cq;
  };

  ExportRows(std::string text, std::string source)
      : source_(std::move(source)),
        ends_in_line_(text.ends_with('\n') || text.ends_with('\r')),
        text_(checked_text(source_, std::move(text))) {
    find_header();
    if (const std::string doubled = columns_.doubled(); !doubled.empty())
      refuse({.code = "duplicate_name", .term = doubled, .line = tokens_.records[header_].line}, source_,
             " has two columns named ", quote(doubled), "; remove one");
    find_rows();
  }

  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] const ExportColumns& columns() const { return columns_; }
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

  /// Empty if the row lacks the cell.
  [[nodiscard]] std::string text_of(const Record& record, Index cell) const {
    return cell < record.count ? decoded(tokens_.raw(text_, record, cell)) : "";
  }

  /// Empty if the header or the row lacks the field.
  [[nodiscard]] std::string text_of(const Record& record, Field field) const {
    return columns_.has(field) ? text_of(record, columns_.cell(field)) : "";
  }

 private:
  [[nodiscard]] std::vector<std::string> cells_of(const Record& record) const {
    std::vector<std::string> cells(record.count);
    for (Index c = 0; c < record.count; ++c) at(cells, c) = decoded(tokens_.raw(text_, record, c));
    return cells;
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
    refuse({.code = "unknown_layout"}, source_,
           " has an unknown layout: no line names both a Cq column (Cq, Ct or Cp) and a well or sample column",
           bad_quote == 0 ? "" : concat(", though a stray quote on line ", bad_quote, " may hide it"),
           ". Export the results of QuantStudio, SDS, CFX or LightCycler as text, or give a table with the columns "
           "sample, target and cq");
  }

  void find_rows() {
    bool in_results = true;
    for (std::size_t r = header_ + 1; r < tokens_.records.size(); ++r) {
      const Record& record = tokens_.records[r];
      const bool opens_section =
          tokens_.extent(text_, record) == 1 && bare(tokens_.raw(text_, record, 0)).starts_with('[');
      in_results = in_results && !opens_section;
      if (!in_results && ExportColumns(cells_of(record)).names_results())
        refuse({.code = "second_table", .line = record.line}, source_, " has a second table of results on line ",
               record.line, "; save each in a file of its own");
      if (!in_results) continue;
      std::string cq = text_of(record, Field::cq);
      if (cq.empty() && is_note(record)) continue;
      if (!ends_in_line_ && r + 1 == tokens_.records.size() && !rows_.empty() &&
          record.count < rows_.back().record.count)
        refuse({.code = "truncated_file", .line = record.line}, source_, " ends in the middle of line ", record.line,
               "; export it again");
      if (record.count <= columns_.cell(Field::cq) || tokens_.extent(text_, record) > columns_.width())
        refuse({.code = "ragged_row", .line = record.line}, source_, ", line ", record.line, " has ",
               counted(record.count, "cell"), " but the header has ", columns_.width(),
               "; export the file again, or mend the line");
      rows_.push_back({record, std::move(cq)});
    }
    if (const std::uint32_t line = tokens_.records[header_].line; rows_.empty())
      refuse({.code = "no_wells", .line = line}, source_, " has no wells below its header on line ", line);
  }

  /// Whether a line without a Cq names no well either, such as "Analysis Type,Singleplex" below the wells.
  [[nodiscard]] bool is_note(const Record& record) const {
    const std::vector<std::string> cells = cells_of(record);
    const auto filled = std::ssize(cells) - std::count(cells.begin(), cells.end(), "");
    const bool key_and_value =
        filled == 2 && !cells[0].empty() && well_position(cells[0]).empty() && columns_.cell(Field::cq) > 2;
    if (columns_.has(Field::position)) return key_and_value || well_position(text_of(record, Field::position)).empty();
    return filled == 1;
  }

  std::string source_;
  bool ends_in_line_;
  std::string text_;
  Tokens tokens_;
  std::size_t header_ = 0;
  ExportColumns columns_{std::vector<std::string>()};
  std::vector<Row> rows_;
};

}  // namespace foldwise::detail
