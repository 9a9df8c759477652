// `survival` and `regression`. Each is compiled in a file of its own.
#pragma once

#include <filesystem>
#include <foldwise/qpcr/read_cq.hpp>
#include <foldwise/report/results.hpp>
#include <foldwise/table/name_lists.hpp>
#include <map>
#include <optional>
#include <sstream>

#include "commands.hpp"
#include "terminal.hpp"

namespace program {

namespace fw = foldwise;

inline fw::SurvivalData data_of(const fw::Table& table, const fw::SurvivalColumns& columns,
                                std::optional<double> censor_at) {
  const fw::SurvivalData data = fw::survival_data(table, columns);
  return censor_at ? fw::censor_at(data, *censor_at) : data;
}

inline fw::RegressionData data_of(const fw::Table& table, const fw::RegressionColumns& columns,
                                  std::optional<double> /*censor_at*/) {
  return fw::regression_data(table, columns);
}

/// If the file fails as a cohort and is an instrument's export, the message says where it belongs.
template <class Columns>
fw::Table read_cohort(const std::string& file, const fw::TableOptions& options, const Columns& columns) try {
  fw::Table table = fw::read_table(file, options);
  static_cast<void>(fw::incomplete_rows(table, columns));  // which looks for the named columns
  return table;
} catch (const fw::InputError& error) {
  if (std::error_code unread;
      std::filesystem::file_size(file, unread) > 20'000'000 || !fw::is_cq_export(fw::detail::read_file(file)))
    throw;
  fw::detail::refuse(error.reason(),
                     ". It seems to have a row for each well; if so, first make a tidy table: foldwise qpcr FILE "
                     "--clinical PATIENTS.csv --out tidy.csv");
}

inline std::map<std::string, double> spelled(const fw::Table& table, const NamedNumbers& numbers) {
  std::map<std::string, double> result;
  for (const auto& [name, number] : numbers)
    if (!result.emplace(table.name(table.find(name)), number).second)
      fw::detail::refuse(fw::detail::quote(name), " is given a number twice; give it one");
  return result;
}

}  // namespace program

template <class Columns>
std::string AnalysisCommand<Columns>::run(foldwise::Context context) const {
  using namespace program;
  const fw::Table cohort = read_cohort(file, table, columns);
  Columns roles = columns;
  for (Names* names : {&roles.ignore, &roles.categorical, &roles.cq, &roles.trust})
    *names = fw::columns_named(cohort, *names);
  const Names left_out = fw::columns_named(cohort, omitted);
  const Names reference_genes = fw::columns_named(cohort, references);
  roles.keep = fw::columns_named(cohort, keep);
  roles.ignore.insert(roles.ignore.end(), left_out.begin(), left_out.end());
  roles.cq.insert(roles.cq.end(), reference_genes.begin(), reference_genes.end());
  context.executor = fw::ThreadExecutor{threads};
  const auto data = data_of(cohort, roles, censor_at).with_context(context);

  fw::AnalysisOptions<std::remove_const_t<decltype(data)>> options{.schemes = schemes,
                                                                   .keep = roles.keep,
                                                                   .dichotomise = spelled(cohort, dichotomise),
                                                                   .choose = choose,
                                                                   .permutations = permutations};
  if (!references.empty())
    options.normalise = {.references = reference_genes,
                         .best = best_references,
                         .efficiencies = spelled(cohort, efficiencies),
                         .limit = cq_limit};
  if (!omitted.empty()) options.omitted = data_of(cohort, fw::only_predictors(cohort, roles, left_out), censor_at);
  for (const std::string& name : left_out) {
    if (fw::detail::contains(options.keep, name))
      fw::detail::refuse(fw::detail::quote(name), " is both kept and left out; give it to --keep or to --omitted");
    if (fw::detail::contains(roles.cq, name) || !(options.omitted && options.omitted->schema().has(name)))
      fw::detail::refuse(fw::detail::quote(name),
                         " has another part, so it cannot be checked as left out; --omitted takes clinical covariates");
  }
  if (!test.empty()) {
    const fw::Table tested = fw::read_table(test, table);
    // Only the outcome is read by its roles. The predictors are read as the training data say.
    const Columns bare = fw::only_predictors(tested, roles, {});
    options.test = data_of(tested, bare, censor_at)
                       .with_predictors(
                           fw::predictors_like(data.schema(), fw::complete_rows(tested, bare), {.trust = roles.trust}));
  }
  std::optional<Terminal::Writing> writing;
  std::optional<fw::OutputFolder> folder;
  if (!out.empty()) {
    writing.emplace();
    fw::prepare_results(folder.emplace(out, std::vector<std::filesystem::path>{file, test}), data, options);
  }

  const auto analysis = fw::analyse(data, options);
  const std::string notes = fw::describe_input(cohort, roles, data);
  std::ostringstream text;
  text << data << notes << analysis;
  if (!folder) return text.str() + "For a report with figures, and the model, add --out FOLDER.\n";
  fw::write_results(
      analysis,
      fw::make_report(analysis, "foldwise report on " + std::filesystem::path(file).filename().string(), notes),
      *folder);
  return text.str() + "Report: " + std::filesystem::absolute(std::filesystem::path(out) / "report.html").string() +
         '\n';
}
