#pragma once

#include <algorithm>
#include <cstddef>
#include <foldwise/core/detail/text.hpp>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace foldwise::detail {

/// Aligned columns for printing: the first `text_columns` to the left, the rest to the right.
class TextTable {
 public:
  explicit TextTable(std::vector<std::string> header, std::size_t text_columns = 1) : text_columns_(text_columns) {
    add(std::move(header));
  }

  /// `remark` follows the cells and does not widen any column.
  void add(std::vector<std::string> cells, const std::string& remark = {}) {
    widths_.resize(std::max(widths_.size(), cells.size()));
    for (std::size_t j = 0; j < cells.size(); ++j) {
      cells[j] = printable(cells[j]);
      widths_[j] = std::max(widths_[j], width(cells[j]));
    }
    lines_.push_back({std::move(cells), printable(remark)});
  }

  friend std::ostream& operator<<(std::ostream& out, const TextTable& table) {
    for (const auto& [cells, remark] : table.lines_) {
      std::string line;
      for (std::size_t j = 0; j < cells.size(); ++j) {
        const std::string padding(table.widths_[j] - width(cells[j]), ' ');
        line += j < table.text_columns_ ? concat(cells[j], padding, "  ") : concat(padding, cells[j], "  ");
      }
      line += remark;
      line.erase(line.find_last_not_of(' ') + 1);
      out << line << '\n';
    }
    return out;
  }

 private:
  struct Line {
    std::vector<std::string> cells;
    std::string remark;
  };

  static std::size_t width(const std::string& text) {
    return text.size() - static_cast<std::size_t>(std::count_if(text.begin(), text.end(), continues_utf8_character));
  }

  std::size_t text_columns_;
  std::vector<std::size_t> widths_;
  std::vector<Line> lines_;
};

}  // namespace foldwise::detail
