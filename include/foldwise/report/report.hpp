#pragma once

#include <concepts>
#include <foldwise/regression/detail/tuning_section.hpp>
#include <foldwise/report/detail/comparison_section.hpp>
#include <foldwise/report/detail/data_section.hpp>
#include <foldwise/report/detail/methods_section.hpp>
#include <foldwise/report/detail/model_section.hpp>
#include <foldwise/report/detail/omitted_section.hpp>
#include <foldwise/report/detail/validation_section.hpp>
#include <string>
#include <utility>

namespace foldwise {

/// `notes` has a line for each remark on the input, such as `describe_input` gives.
template <class Data>
[[nodiscard]] Report make_report(const Analysis<Data>& analysis, std::string title, const std::string& notes = {}) {
  Report report{std::move(title),
                verdict(analysis),
                {detail::data_section(analysis.data(), notes), detail::comparison_section(analysis),
                 detail::shortlist_section(analysis), detail::model_section(analysis)}};
  if constexpr (std::same_as<Data, RegressionData>) report.sections.push_back(detail::tuning_section(analysis));
  report.sections.push_back(detail::performance_section(analysis));
  if (analysis.options.omitted)
    report.sections.push_back(detail::omitted_section(analysis.omitted, *analysis.options.omitted));
  report.sections.push_back(detail::validation_section(analysis));
  report.sections.push_back(detail::methods_section(analysis));
  return report;
}

}  // namespace foldwise
