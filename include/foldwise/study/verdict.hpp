#pragma once

#include <foldwise/study/schemes.hpp>
#include <sstream>
#include <string>

namespace foldwise {

/// The shortlist of the conservative scheme, then the nested figure of choosing its best, with an interval.
template <class Data>
[[nodiscard]] std::string describe_choice(const SchemeComparison<Data>& schemes) {
  std::ostringstream out;
  const Shortlist alike = schemes.shortlist();
  if (alike.entries.empty()) return "No strategy could be validated.\n";
  const auto nested = schemes.nested();
  out << "Shortlist of scheme " << schemes.conservative().letter << ": within one paired standard error of the best\n"
      << alike << "\nThe figure to report, with the choice of the best redone inside each of "
      << detail::concat(nested.counts().folds) << " folds:\nNested "
      << nested.interval(schemes.metric(), {.seed = schemes.options.seed});
  return out.str();
}

}  // namespace foldwise
