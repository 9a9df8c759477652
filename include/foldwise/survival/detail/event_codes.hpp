#pragma once

#include <algorithm>
#include <foldwise/core/error.hpp>
#include <foldwise/table/table.hpp>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace foldwise::detail {

/// One spelling for each code: 1, 1.0 and 1,0 are alike, and so are Dead and dead.
[[nodiscard]] inline std::string event_code(const std::string& text) {
  for (const char mark : {'.', ','})
    if (const double number = plain_number(text, mark); !std::isnan(number)) return concat(number);
  return lower_case(trimmed(text));
}

/// In such a column, as in CDISC's CNSR, 1 may well mean that there was no event. Some registries use it for the
/// opposite, so only the user can say.
[[nodiscard]] inline bool named_for_censoring(const std::string& name) {
  const std::string plain = lower_case(name);
  return plain.find("cnsr") != std::string::npos || plain.find("censor") != std::string::npos ||
         plain.ends_with("free") ||
         has_word(name, {"cens", "cen", "cnsrd", "alive", "living", "survived", "survivor", "survivors", "surviving"});
}

/// The meaning of the codes that speak for themselves: 0/1, true/false, yes/no, and cBioPortal's 0:LIVING and
/// 1:DECEASED.
template <class = void>
[[nodiscard]] std::map<std::string, int> plain_meanings(const std::set<std::string>& found) {
  std::map<std::string, int> meaning{{"1", 1}, {"true", 1}, {"yes", 1}, {"0", 0}, {"false", 0}, {"no", 0}};
  const auto says_event = [](const std::string& code) { return code.starts_with("1:") && !named_for_censoring(code); };
  if (std::any_of(found.begin(), found.end(), says_event))
    for (const std::string& code : found)
      if (code.starts_with("0:") || says_event(code)) meaning[code] = code.front() - '0';
  return meaning;
}

/// 1 for an event and 0 for censoring. Where the codes do not speak for themselves, as with 1/2 or dead/alive,
/// `events` must say which is which. One other code is then censoring, but more must be listed in `censored`, so that a
/// slip of the keyboard cannot become a censoring.
template <class = void>
[[nodiscard]] Eigen::VectorXi read_events(const Table& table, Index column, const std::vector<std::string>& events,
                                          const std::vector<std::string>& censored) {
  std::map<std::string, Rows> rows_by_text;
  for (Index i = 0; i < table.rows(); ++i) rows_by_text[table.text(i, column)].push_back(i);
  std::set<std::string> found;
  for (const auto& [text, rows] : rows_by_text) found.insert(event_code(text));
  const std::string holds = listed(std::vector(found.begin(), found.end()));

  std::map<std::string, int> meaning;
  const bool reversed = named_for_censoring(table.name(column));
  if (events.empty() && censored.empty() && reversed)
    refuse({"event_direction", table.name(column)}, table.source(), ", column ", quote(table.name(column)),
           " is named for censoring or survival, so 1 may mean no event; it holds ", holds,
           ". Say which value is an event (`event_values`)");
  for (const std::string& code : censored) meaning[event_code(code)] = 0;
  for (const std::string& code : events) {
    if (meaning.try_emplace(event_code(code), 1).first->second == 0)
      refuse({"bad_value"}, quote(code), " is given both as an event and as censoring; give it as one");
    if (!found.contains(event_code(code)))
      refuse({"no_such_code", table.name(column)}, table.source(), ", column ", quote(table.name(column)),
             " never holds the event value ", quote(code), "; it holds ", holds);
  }
  if (!events.empty() && censored.empty() && found.size() == meaning.size() + 1)
    for (const std::string& code : found) meaning.try_emplace(code, 0);
  const auto explained = [&](const std::string& code) { return meaning.contains(code); };
  if (events.empty() && found.size() == 2 && std::any_of(found.begin(), found.end(), explained))
    for (const std::string& code : found) meaning.try_emplace(code, 1);
  if (events.empty() && !reversed) meaning.merge(plain_meanings(found));

  Eigen::VectorXi result(table.rows());
  for (const auto& [text, rows] : rows_by_text) {
    const auto known = meaning.find(event_code(text));
    if (known == meaning.end())
      table.refuse_cell(rows.front(), column,
                        concat("is an ambiguous event code; the column holds ", holds,
                               events.empty() ? ". Use 0 and 1, or say which values are events (`event_values`)"
                                              : ". Say which values are censoring too (`censored_values`)"),
                        "ambiguous_event");
    for (const Index row : rows) result[row] = known->second;
  }
  return result;
}

}  // namespace foldwise::detail
