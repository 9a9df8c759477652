#include <CLI/CLI.hpp>
#include <exception>
#include <foldwise/core/version.hpp>
#include <functional>
#include <iostream>
#include <map>
#include <new>
#include <string>

#include "commands.hpp"
#include "terminal.hpp"

namespace {

CLI::Option* add_column(CLI::App& app, const char* name, std::string& value, const char* help) {
  return app.add_option(name, value, help)->type_name("COL");
}

CLI::Option* add_list(CLI::App& app, const char* name, std::vector<double>& values, const char* help) {
  return app.add_option(name, values, help)->delimiter(',')->allow_extra_args(false)->type_name("A,B");
}

/// Commas part the items, except between double quotes.
Names items_of(const Names& arguments) {
  Names items;
  for (const std::string& argument : arguments) {
    items.emplace_back();
    for (bool quoted = false; const char c : argument) {
      if (c == '"' && (quoted || items.back().empty())) {
        quoted = !quoted;
      } else if (c == ',' && !quoted) {
        items.emplace_back();
      } else {
        items.back() += c;
      }
    }
  }
  std::erase(items, "");
  return items;
}

CLI::Option* add_list(CLI::App& app, const char* name, Names& values, const char* help) {
  return app
      .add_option_function<Names>(
          name, [&values](const Names& arguments) { values = items_of(arguments); }, help)
      ->allow_extra_args(false)
      ->type_name("A,B");
}

/// A list such as "lactate=4.5,age=65". An item with no equals sign is the start of a name that holds a comma.
CLI::Option* add_numbers(CLI::App& app, const char* name, NamedNumbers& numbers, const char* help) {
  const auto read = [name, &numbers](const Names& arguments) {
    std::string item;
    for (const std::string& part : items_of(arguments)) {
      item += item.empty() ? part : ',' + part;
      const std::size_t sign = item.rfind('=');
      const double number =
          sign == std::string::npos ? foldwise::missing : foldwise::detail::plain_number(item.substr(sign + 1), '.');
      if (std::isnan(number)) continue;
      numbers.emplace_back(item.substr(0, sign), number);
      item.clear();
    }
    if (!item.empty())
      throw CLI::ValidationError(
          name, foldwise::detail::quote(item) +
                    " must be a column, an equals sign and a number with a decimal point, as in A=1.9");
  };
  return app.add_option_function<Names>(name, read, help)->allow_extra_args(false)->type_name("A=N,B=N");
}

void add_missing(CLI::App& app, foldwise::TableOptions& table) {
  add_list(app, "--missing", table.missing,
           "More codes for a missing value, such as ? or 999, or age=999 for one column");
}

void add_decimal(CLI::App& app, foldwise::TableOptions& table) {
  app.add_option_function<std::string>(
         "--decimal", [&](const std::string& mark) { table.decimal = mark == "comma" ? ',' : '.'; },
         "The decimal mark, if the file leaves it open")
      ->check(CLI::IsMember({"point", "comma"}));
}

template <class Columns>
void add_roles(CLI::App& app, Columns& columns) {
  add_column(app, "--subject", columns.subject, "Rows of one subject stay together");
  add_list(app, "--ignore", columns.ignore, "Columns that are not predictors");
  add_list(app, "--categorical", columns.categorical, "Columns to read as categories, whatever they hold");
  add_list(app, "--trust", columns.trust,
           "Columns that are what they seem, though they look like the outcome, an id or a code");
}

void add_survival_outcome(CLI::App& app, foldwise::SurvivalColumns& columns, bool required) {
  add_column(app, "--time", columns.time, "Follow-up time")->required(required);
  add_column(app, "--event", columns.event, "1, true or yes for an event; 0, false or no for censoring")
      ->required(required);
  add_list(app, "--event-value", columns.event_values, "The codes for an event, such as 2 or dead");
  add_list(app, "--censored-value", columns.censored_values, "The codes for censoring, if there are several");
}

template <class Columns>
void add_analysis(CLI::App& app, AnalysisCommand<Columns>& command) {
  app.add_option("file", command.file, "A CSV file with a header, and a row for each sample")->required();
  add_column(app, "--batch", command.columns.batch, "Plate, run or site. Adds scheme B, which holds out whole batches");
  add_roles(app, command.columns);
  add_list(app, "--keep", command.keep, "The clinical covariates, which every model keeps unpenalized");
  add_list(app, "--omitted", command.omitted, "Covariates to leave out, and then check for whether they matter");
  app.add_option("--test", command.test, "A test set with the same columns")->type_name("FILE");
  app.add_option("--choose", command.choose, "A strategy to take in place of the best")->type_name("NAME");
  app.add_option("--permutations", command.permutations,
                 "Test the genes' added value, or without --keep the whole procedure, such as 199 times");
  app.add_option("--out", command.out, "A folder for report.html, results.json, model.json and the tables")
      ->type_name("DIR");
  CLI::Option* const references =
      add_list(app, "--references", command.references, "Reference genes, to normalise raw Cq inside the folds");
  references->needs(
      add_list(app, "--cq", command.columns.cq, "The columns of raw Cq, where Undetermined is a non-detect")
          ->needs(references));
  app.add_option("--best-references", command.best_references, "Use only so many of the references, the most stable")
      ->needs(references);
  add_numbers(app, "--efficiency", command.efficiencies, "Amplification factors, where they are not 2")
      ->needs(references);
  app.add_option("--limit", command.cq_limit, "A Cq from here on is a non-detect")
      ->capture_default_str()
      ->needs(references);
  app.add_flag("--drop-incomplete", command.columns.drop_incomplete,
               "Drop and report rows with no outcome, batch or subject");
  add_decimal(app, command.table);
  add_missing(app, command.table);
  app.add_option("--folds", command.schemes.folds, "Folds in a repeat: 5, or as many as the batches if they are fewer");
  app.add_option("--repeats", command.schemes.repeats, "Repeats of the cross-validation: 10, or fewer past 2,000 rows");
  app.add_option("--seed", command.schemes.seed, "One seed always gives the same folds")->capture_default_str();
  app.add_option("--threads", command.threads, "0 uses every core. The result is the same")->capture_default_str();
}

void add_survival(CLI::App& app, SurvivalCommand& command) {
  add_survival_outcome(app, command.columns, true);
  add_list(app, "--horizon", command.schemes.horizons,
           "Times for the AUC, the Brier score and the risks. The first ranks")
      ->required()
      ->type_name("T,U");
  app.add_option("--censor-at", command.censor_at, "End follow-up at this time")->type_name("T");
  add_numbers(app, "--dichotomise", command.dichotomise,
              "Expert cut-offs. Strategies also run with these terms as \"over it, or not\"");
  add_analysis(app, command);
  app.footer(
      "Examples:\n  foldwise survival cohort.csv --time days --event died --horizon 365 --ignore id --out results\n"
      "  foldwise survival cohort.csv --time days --event died --horizon 365,730 --batch plate --ignore id \\\n"
      "      --keep age,stage --permutations 199 --test other-site.csv --out results");
}

void add_regression(CLI::App& app, RegressionCommand& command) {
  add_column(app, "--response", command.columns.response, "The continuous outcome")->required();
  add_analysis(app, command);
  app.footer(
      "Example:\n  foldwise regression cohort.csv --response ic50 --batch plate --ignore id --keep age --out results");
}

void add_predict(CLI::App& app, PredictCommand& command) {
  app.add_option("model", command.model, "A model.json")->required();
  app.add_option("file", command.file, "A CSV file of new patients, with the columns that the model needs")->required();
  add_column(app, "--id", command.id, "The column that names them, if it is not found");
  add_list(app, "--horizon", command.horizons, "Times for the risks, in place of the model's")->type_name("T,U");
  add_column(app, "--stratum", command.stratum, "For a model with strata");
  add_column(app, "--offset", command.offset, "For a model with an offset");
  add_list(app, "--trust", command.trust, "Columns in which a 999 or the like is a true value");
  add_missing(app, command.table);
  add_decimal(app, command.table);
  app.footer("Example:\n  foldwise predict results/model.json new.csv > risks.csv");
}

void add_qpcr(CLI::App& app, QpcrCommand& command) {
  app.add_option("exports", command.exports,
                 "Text exports of QuantStudio, SDS, CFX or LightCycler, or plain tables of wells")
      ->required();
  app.add_option("--out", command.out, "The tidy table to write")->required()->type_name("FILE");
  app.add_option("--clinical", command.clinical, "A table with a row for each sample, to join")->type_name("FILE");
  add_column(app, "--id", command.id, "Its column of sample names")->capture_default_str();
  add_list(app, "--references", command.references,
           "Reference genes, to rank. Samples that lack one are left out and listed");
  add_list(app, "--calibrators", command.calibrators, "Samples that are on every plate, to measure its drift");
  app.add_option("--plate-map", command.plate_map, "A table of well, sample and target, for exports that lack them")
      ->type_name("FILE");
  add_list(app, "--as-samples", command.reading.as_samples,
           "Names or tasks that mean a sample, whatever they seem to say");
  add_list(app, "--as-controls", command.reading.as_controls, "Names or tasks that mean a negative control");
  add_list(app, "--split-by", command.reading.split_by, "Columns whose cells are added to the sample's name");
  add_list(app, "--pool", command.reading.pool, "Columns to pass over: wells that differ only in them are replicates");
  app.add_flag("--keep-uncertain", command.reading.keep_uncertain, "Use a Cq that the instrument calls uncertain");
  app.add_option("--blank", command.blank, "What an empty Cq means, in a plain table")
      ->check(CLI::IsMember({"non-detect", "missing"}));
  app.add_option("--limit", command.limit, "A Cq from here on is a non-detect")->capture_default_str();
  add_decimal(app, command.table);
  app.footer(
      "Example:\n  foldwise qpcr plates/*.txt --clinical patients.csv --id id --references ACTB,B2M --out tidy.csv");
}

void add_events(CLI::App& app, foldwise::TwoGroups& groups) {
  app.add_option("--hazard-ratio", groups.hazard_ratio, "Between the two groups")->required();
  app.add_option("--share", groups.share, "Of the patients, in one group")->capture_default_str();
  app.add_option("--alpha", groups.alpha, "The level of the test")->capture_default_str();
  app.add_option("--power", groups.power, "The chance of finding the difference")->capture_default_str();
  app.add_flag("--two-sided", groups.two_sided, "It is one-sided otherwise");
  app.footer("Example:\n  foldwise plan events --hazard-ratio 2 --share 0.3 --two-sided");
}

void add_size(CLI::App& app, SizeCommand& command) {
  app.add_option("--coefficients", command.survival.coefficients, "All that will be considered")->required();
  app.add_option("--r2", command.survival.r_squared, "The R2 expected on new patients; for survival, Cox and Snell's")
      ->required();
  CLI::Option* const rate =
      app.add_option("--event-rate", command.survival.event_rate, "Survival: events for each patient and unit of time");
  rate->needs(
      app.add_option("--follow-up", command.survival.mean_follow_up, "Survival: the mean follow-up")->needs(rate));
  rate->needs(app.add_option("--horizon", command.survival.horizon, "Survival: the time of the risk to be predicted")
                  ->needs(rate));
  app.add_option("--variation", command.variation, "A continuous outcome's SD over its mean")->excludes(rate);
  app.footer("Example:\n  foldwise plan size --coefficients 10 --r2 0.15 --event-rate 0.1 --follow-up 3 --horizon 2");
}

void add_samples(CLI::App& app, PlatesCommand& command) {
  app.add_option("file", command.file, "A CSV file with a row for each sample: its outcome and covariates")->required();
  add_survival_outcome(app, command.columns, false);
  add_column(app, "--response", command.response, "A continuous outcome")->excludes("--time");
  add_roles(app, command.columns);
  app.add_flag("--drop-incomplete", command.columns.drop_incomplete,
               "Leave out rows with no outcome, batch or subject");
  add_missing(app, command.table);
  add_decimal(app, command.table);
}

void add_plates(CLI::App& app, PlatesCommand& command) {
  add_samples(app, command);
  add_column(app, "--id", command.id, "The samples' names")->required();
  app.add_option("--plate-size", command.plate_size, "The samples that fit in one batch")->required();
  app.add_option("--test-share", command.test_share, "The share to put on plates of their own, as a test set");
  app.add_option("--seed", command.seed, "One seed always gives the same plates")->capture_default_str();
  app.footer(
      "Example:\n  foldwise plan plates patients.csv --id id --time days --event died --plate-size 24 > plates.csv");
}

void add_audit(CLI::App& app, PlatesCommand& command) {
  add_samples(app, command);
  add_column(app, "--batch", command.columns.batch, "Each sample's plate")->required();
  add_column(app, "--set", command.set, "Whether each sample is for training or testing");
  app.footer("Example:\n  foldwise plan audit patients.csv --time days --event died --batch plate --ignore id");
}

/// The flag for an option of the library.
std::string flag_for(const std::string& option) {
  const std::map<std::string, std::string> irregular{{"event_values", "--event-value"},
                                                     {"censored_values", "--censored-value"},
                                                     {"blank_is_non_detect", "--blank"},
                                                     {"horizons", "--horizon"}};
  std::string flag = "--" + option;
  std::replace(flag.begin(), flag.end(), '_', '-');
  return irregular.contains(option) ? irregular.at(option) : flag;
}

}  // namespace

int main(int argc, char** argv) try {
  Terminal::handle_signals();
  CLI::App app("Builds, compares and validates prediction models.", "foldwise");
  app.set_version_flag("--version", "foldwise " + std::string(foldwise::version));
  app.require_subcommand(1);
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return "foldwise: " + std::string(error.what()) + "; add --help for the options\n";
  });
  app.footer(
      "Examples:\n  foldwise survival cohort.csv --time days --event died --horizon 365 --ignore id --out results\n"
      "  foldwise predict results/model.json new.csv\n  foldwise survival --help");

  std::function<std::string()> run;
  const auto add = [&](CLI::App& parent, const char* name, const char* help,
                       const std::function<std::string()>& action) -> CLI::App& {
    return *parent.add_subcommand(name, help)->callback([&run, action] { run = action; });
  };
  SurvivalCommand survival;
  RegressionCommand regression;
  PredictCommand predict;
  QpcrCommand qpcr;
  foldwise::TwoGroups groups;
  SizeCommand size;
  PlatesCommand plates;
  add_survival(add(app, "survival", "Compare, choose and validate models of a time to an event",
                   [&] { return survival.run(Terminal().context()); }),
               survival);
  add_regression(add(app, "regression", "The same, for a continuous outcome",
                     [&] { return regression.run(Terminal().context()); }),
                 regression);
  add_predict(add(app, "predict", "Score new patients with a saved model", [&] { return predict.run(); }), predict);
  add_qpcr(add(app, "qpcr", "Turn instrument exports into a tidy table, with a quality summary",
               [&] { return foldwise::respell(qpcr.run(), flag_for); }),
           qpcr);
  CLI::App& plan = *app.add_subcommand("plan", "Sample sizes, and plate design")->require_subcommand(1);
  plan.footer("Examples:\n  foldwise plan events --hazard-ratio 2\n  foldwise plan plates --help");
  add_events(add(plan, "events", "The events needed to tell two groups apart",
                 [&] { return foldwise::detail::concat(foldwise::events_needed(groups), " events are needed.\n"); }),
             groups);
  add_size(add(plan, "size", "The patients needed to build a model", [&] { return size.run(); }), size);
  add_plates(add(plan, "plates", "Assign samples to balanced plates", [&] { return plates.assign(); }), plates);
  add_audit(add(plan, "audit", "Check an existing design for imbalance", [&] { return plates.audit(); }), plates);
  CLI11_PARSE(app, argc, argv);
  if (!(std::cout << run() << std::flush))
    throw foldwise::Error(
        "the result could not be written to standard output; check for room, and for a limit on the size of a file");
  return 0;
} catch (const foldwise::Cancelled&) {
  Terminal::stop();
} catch (const std::bad_alloc&) {
  std::cerr << "foldwise: out of memory; use fewer threads (--threads) or repeats (--repeats), or a larger machine\n";
  return 1;
} catch (const std::exception& error) {
  std::cerr << foldwise::respell(error.what(), flag_for) << '\n';
  return 1;
}
