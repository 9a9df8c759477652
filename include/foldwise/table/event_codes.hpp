#pragma once

#include <foldwise/core/error.hpp>
#include <foldwise/table/table.hpp>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace foldwise::detail {

/// One spelling for each code: 1, 1.0 and 1,0 are alike, and so are Dead and dead.
[[nodiscard]] inline std::string event_code(const std::string& text) {
  if (text.size() == 1) return lower_case(text);
  for (const char mark : {'.', ','})
    if (const auto number = plain_number(text, mark)) return concat(*number);
  return lower_case(trimmed(text));
}

/// 1 for an event and 0 for censoring. Only 0/1, true/false and yes/no speak for themselves: with 1/2 or dead/alive,
/// `events` must say which is which. One other code is then censoring, but more must be listed in `censored`, so that a
/// slip of the keyboard cannot become a censoring.
[[nodiscard]] inline Eigen::VectorXi read_events(const Table& table, Index column,
                                                 const std::vector<std::string>& events,
                                                 const std::vector<std::string>& censored) {
  std::vector<std::string> codes;
  codes.reserve(static_cast<std::size_t>(table.rows()));
  for (Index i = 0; i < table.rows(); ++i) codes.push_back(event_code(table.text(i, column)));
  const std::set<std::string> found(codes.begin(), codes.end());
  const std::string holds = listed(std::vector(found.begin(), found.end()));

  std::map<std::string, int> meaning;
  if (events.empty()) meaning = {{"1", 1}, {"true", 1}, {"yes", 1}, {"0", 0}, {"false", 0}, {"no", 0}};
  for (const std::string& code : censored) meaning[event_code(code)] = 0;
  for (const std::string& code : events) {
    if (meaning.try_emplace(event_code(code), 1).first->second == 0)
      refuse(quote(code), " is given both as an event and as censoring; give it as one");
    if (!found.contains(event_code(code)))
      refuse(table.source(), ", column ", quote(table.name(column)), " never holds the event value ", quote(code),
             "; it holds ", holds);
  }
  if (!events.empty() && censored.empty() && found.size() == meaning.size() + 1)
    for (const std::string& code : found) meaning.try_emplace(code, 0);

  Eigen::VectorXi result(table.rows());
  for (Index i = 0; i < table.rows(); ++i) {
    const auto known = meaning.find(at(codes, i));
    if (known == meaning.end())
      table.reject(i, column,
                   concat("is an ambiguous event code; the column holds ", holds,
                          events.empty() ? ". Use 0 and 1, or say which values are events (--event-value)"
                                         : ". Say which values are censoring too (--censored-value)"));
    result[i] = known->second;
  }
  return result;
}

}  // namespace foldwise::detail
