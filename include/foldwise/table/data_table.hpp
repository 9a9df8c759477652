#pragma once

#include <cmath>
#include <cstddef>
#include <foldwise/core/detail/text_table.hpp>
#include <foldwise/table/table.hpp>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace foldwise {

/// A table of results, for a terminal, a page, CSV or JSON.
struct DataTable {
  /// A number, which is NaN if there is none, or text.
  using Cell = std::variant<double, std::string>;

  std::vector<std::string> header{};
  std::vector<std::vector<Cell>> rows{};

  /// For reading: whole numbers in full, and others to four digits.
  [[nodiscard]] static std::string shown(const Cell& cell) {
    if (const auto* text = std::get_if<std::string>(&cell)) return *text;
    const double value = std::get<double>(cell);
    if (std::isnan(value)) return "";
    return value == std::round(value) || std::abs(value) >= 1000 ? detail::fixed(value, 0) : detail::significant(value);
  }

  /// RFC 4180, with numbers in full. Text that a spreadsheet would take for a formula gets an apostrophe in front.
  template <class = void>
  [[nodiscard]] std::string csv() const {
    std::string text;
    const auto add_line = [&](const auto& cells) {
      for (const auto& cell : cells) text += csv_cell(cell) + ',';
      text.back() = '\n';
    };
    add_line(header);
    for (const std::vector<Cell>& row : rows) add_line(row);
    return text;
  }

  template <class = void>
  friend std::ostream& operator<<(std::ostream& out, const DataTable& table) {
    detail::TextTable aligned(table.header);
    for (const std::vector<Cell>& row : table.rows) {
      std::vector<std::string> cells(row.size());
      std::transform(row.begin(), row.end(), cells.begin(), shown);
      aligned.add(std::move(cells));
    }
    return out << aligned;
  }

 private:
  static std::string csv_cell(const Cell& cell) {
    if (const auto* value = std::get_if<double>(&cell)) return std::isnan(*value) ? "" : detail::digits(*value);
    const std::string text = detail::guarded(std::get<std::string>(cell));
    return text.find_first_of(",;\"\t\r\n") == std::string::npos ? text : detail::encoded(text);
  }
};

/// A table's cells, with decimal points in its numbers.
template <class = void>
[[nodiscard]] DataTable cells_of(const Table& table) {
  DataTable result{table.names()};
  for (Index i = 0; i < table.rows(); ++i) {
    std::vector<DataTable::Cell>& row = result.rows.emplace_back();
    for (Index j = 0; j < table.columns(); ++j) {
      const std::string text = table.text(i, j);
      const std::optional<double> number =
          text.find_first_of(",.") == std::string::npos ? std::nullopt : table.format(j).read(text);
      const bool rewrite = number && (table.format(j).mark == ',' || text.find(',') != std::string::npos);
      row.push_back(rewrite ? DataTable::Cell(*number) : DataTable::Cell(text));
    }
  }
  return result;
}

}  // namespace foldwise
