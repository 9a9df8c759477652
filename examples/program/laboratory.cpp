// `predict`, `qpcr` and `plan`.
#include <foldwise/io/model_file.hpp>
#include <foldwise/io/output_file.hpp>
#include <foldwise/model/score_table.hpp>
#include <foldwise/planning/plate_audit.hpp>
#include <foldwise/planning/plate_design.hpp>
#include <foldwise/qpcr/join.hpp>
#include <foldwise/qpcr/normalise.hpp>
#include <foldwise/qpcr/read_cq.hpp>
#include <foldwise/qpcr/standard_curves.hpp>
#include <foldwise/table/name_lists.hpp>
#include <iostream>
#include <sstream>

#include "commands.hpp"
#include "terminal.hpp"

namespace fw = foldwise;

namespace {

template <class... Parts>
std::string printed(const Parts&... parts) {
  std::ostringstream out;
  (out << ... << parts);
  return out.str();
}

/// Names joined by commas, as one word for a shell.
std::string shell_list(const Names& names) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : ",") + fw::detail::printable(name);
  if (text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.,=/") ==
      std::string::npos)
    return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + '\'';
}

/// `use(data, its rows of the table)`, with the outcome that the command names.
template <class Use>
std::string with_data(const PlatesCommand& command, const Use& use) {
  const fw::Table table = fw::read_table(command.file, command.table);
  fw::SurvivalColumns columns = command.columns;
  for (Names* names : {&columns.ignore, &columns.categorical, &columns.trust})
    *names = fw::columns_named(table, *names);
  columns.keep = table.names();  // plates may be balanced in anything
  for (const std::string& name : {command.id, command.set})
    if (!name.empty()) columns.ignore.push_back(name);
  if (command.response.empty() && columns.time.empty())
    fw::detail::refuse("name the outcome: --time and --event, or --response");
  const auto on = [&](const auto& roles, const auto& data) {
    std::cerr << fw::describe_dropped(table, roles);
    return use(data, fw::complete_rows(table, roles));
  };
  if (command.response.empty()) return on(columns, fw::survival_data(table, columns));
  const fw::RegressionColumns roles{.response = command.response,
                                    .batch = columns.batch,
                                    .subject = columns.subject,
                                    .ignore = columns.ignore,
                                    .categorical = columns.categorical,
                                    .drop_incomplete = columns.drop_incomplete,
                                    .trust = columns.trust,
                                    .keep = columns.keep};
  return on(roles, fw::regression_data(table, roles));
}

}  // namespace

std::string PredictCommand::run() const {
  const fw::FrozenModel frozen = fw::load_model(model);
  const fw::Table rows = fw::read_table(file, table);
  const fw::ScoredRows scored =
      fw::score_rows(frozen, rows, id.empty() ? fw::identifier_column(rows, frozen.schema()) : rows.find(id),
                     horizons.empty() ? frozen.horizons : horizons, {stratum, offset, fw::columns_named(rows, trust)});
  for (const std::string& warning : scored.warnings) std::cerr << "Warning: " << warning << ".\n";
  return scored.table.csv();
}

std::string QpcrCommand::run() const {
  std::vector<std::filesystem::path> inputs{clinical, plate_map};
  inputs.insert(inputs.end(), exports.begin(), exports.end());
  const fw::OutputFile output(out, inputs);
  fw::CqFileOptions options = reading;
  if (!plate_map.empty()) options.plate_map = fw::read_table(plate_map, table);
  if (!blank.empty()) options.blank_is_non_detect = blank == "non-detect";
  fw::Wells wells;
  for (const std::string& path : exports) wells.add(fw::read_cq(path, options));
  const fw::CqTable cq(wells, {.limit = limit, .calibrators = calibrators, .required = references});
  std::string text = printed(wells, cq);
  std::string next = "--cq " + shell_list(cq.targets()) + " --references " +
                     (references.empty() ? "GENE,GENE" : shell_list(references));
  if (limit != fw::usual_cq_limit) next += fw::detail::concat(" --limit ", limit);

  const fw::NormaliseCq normalise{.references = references, .limit = limit};
  if (wells.count(fw::WellRole::standard) > 0) try {
      const fw::StandardCurves curves = fw::standard_curves(wells, limit);
      text += printed(curves);
      Names efficiencies;
      for (const auto& [target, factor] : curves.efficiencies())
        if (fw::detail::contains(cq.targets(), target))
          efficiencies.push_back(target + '=' + fw::detail::fixed(factor));
      if (!efficiencies.empty()) next += " --efficiency " + shell_list(efficiencies);
    } catch (const fw::Error& error) {
      text += "No standard curves: " + error.reason() + ".\n";
    }
  if (references.size() > 1 && cq.samples().size() > 1) text += printed(normalise.rank(cq.data()));

  fw::Table tidy = cq.table();
  if (!clinical.empty()) {
    const fw::JoinedTable joined = fw::join(cq, fw::read_table(clinical, table), id);
    text += printed(joined);
    tidy = joined.table;
  }
  const std::string csv = fw::cells_of(tidy).csv();
  const Terminal::Writing writing;
  output.write(csv);
  const bool one_batch = std::set(cq.batches().begin(), cq.batches().end()).size() == 1;
  return text + "Wrote " + out +
         ", with raw Cq. foldwise predict takes it as it is. To build a model, give survival or regression:\n  " +
         (one_batch ? "--ignore batch" : "--batch batch") + " --ignore " +
         shell_list({clinical.empty() ? "sample" : id}) + ' ' + next + '\n';
}

std::string SizeCommand::run() const {
  if (std::isnan(survival.event_rate))
    return printed(fw::sample_size(fw::ContinuousStudy{survival.coefficients, survival.r_squared, variation}));
  const fw::SampleSize size = fw::sample_size(survival);
  const auto events =
      static_cast<fw::Index>(static_cast<double>(size.patients()) * survival.event_rate * survival.mean_follow_up);
  return printed(size, "That would give about ", fw::EventsPerVariable{events, survival.coefficients});
}

std::string PlatesCommand::assign() const {
  return with_data(*this, [&](const auto& data, const fw::Table& samples) {
    const fw::PlateDesign design = fw::assign_plates(data, {plate_size, test_share, seed});
    std::cerr << fw::audit_plates(data, design.labels(), design.sets());
    fw::DataTable result{{samples.name(samples.find(id)), "set", "plate", "position"}};
    for (fw::Index plate = 0; const fw::Rows& rows : design.plates) {
      const char* part = plate++ < design.training_plates ? "training" : "test";
      for (double position = 0; const fw::Index row : rows)
        result.rows.push_back({samples.text(row, samples.find(id)), part, static_cast<double>(plate), ++position});
    }
    return result.csv();
  });
}

std::string PlatesCommand::audit() const {
  return with_data(*this, [&](const auto& data, const fw::Table& samples) {
    const fw::Groups sets = set.empty() ? fw::Groups() : fw::detail::labels_of(samples, samples.find(set));
    return printed(fw::audit_plates(data, {}, sets));
  });
}
