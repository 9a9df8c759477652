#pragma once

#include <algorithm>
#include <foldwise/table/name_lists.hpp>
#include <foldwise/table/roles.hpp>
#include <foldwise/workflow/request.hpp>
#include <map>
#include <string>
#include <vector>

namespace foldwise::detail {

/// The roles, with their lists of columns as the table spells them.
template <class Outcome>
[[nodiscard]] RolesFor<Outcome> roles_in(const Table& table, const ColumnRoles& given) {
  for (const auto& [name, values] : given.outcome) {
    const auto is_it = [&, &wanted = name](const FamilyOption& option) { return option.name == wanted; };
    if (std::none_of(Family<Outcome>::options.begin(), Family<Outcome>::options.end(), is_it))
      refuse({"no_such_option"}, "the family ", quote(Family<Outcome>::name), " has no option `", name, '`');
  }
  RolesFor<Outcome> roles{given};
  for (std::vector<std::string>* names : {&roles.ignore, &roles.categorical, &roles.cq, &roles.trust, &roles.keep})
    *names = columns_named(table, *names);
  return roles;
}

[[nodiscard]] inline std::map<std::string, double> by_column(const Table& table, const NamedNumbers& numbers) {
  std::map<std::string, double> result;
  for (const auto& [name, number] : numbers)
    if (!result.emplace(table.name(table.find(name)), number).second)
      refuse({"duplicate_name", name}, quote(name), " is given a number twice; give it one");
  return result;
}

}  // namespace foldwise::detail
