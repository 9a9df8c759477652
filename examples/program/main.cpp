#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "commands.hpp"

namespace {

CLI::Option* add_column(CLI::App& app, const char* name, std::string& value, const char* help) {
  return app.add_option(name, value, help)->type_name("COL");
}

void add_list(CLI::App& app, const char* name, std::vector<std::string>& values, const char* help) {
  app.add_option(name, values, help)->delimiter(',')->allow_extra_args(false)->type_name("A,B");
}

template <class Columns>
void add_common_options(CLI::App& app, Command<Columns>& command) {
  Columns& columns = command.columns;
  app.add_option("file", command.file, "A CSV file with a header, and a row for each sample")->required();
  add_column(app, "--batch", columns.batch, "Plate, run or site. Adds scheme B, which holds out whole batches");
  add_column(app, "--subject", columns.subject, "Rows of one subject stay in one fold");
  add_list(app, "--ignore", columns.ignore, "Columns that are not predictors");
  add_list(app, "--keep", command.keep, "Predictors that every model keeps unpenalized, such as clinical covariates");
  add_list(app, "--categorical", columns.categorical, "Columns to read as categories, whatever they hold");
  app.add_flag("--drop-incomplete", columns.drop_incomplete, "Drop and report rows with no outcome, batch or subject");
  app.add_option_function<std::string>(
         "--decimal", [&](const std::string& mark) { command.table.decimal = mark == "comma" ? ',' : '.'; },
         "The decimal mark, if the file leaves it open")
      ->check(CLI::IsMember({"point", "comma"}));
  app.add_option("--folds", command.schemes.folds, "Folds in a repeat: 5, or as many as 3 or 4 batches");
  app.add_option("--repeats", command.schemes.repeats, "Repeats of the cross-validation: 10, or fewer past 2,000 rows");
  app.add_option("--seed", command.schemes.seed, "One seed always gives the same folds")->capture_default_str();
  app.add_option("--threads", command.threads, "0 uses every core. The result is the same")->capture_default_str();
}

/// From "name=4.5".
std::pair<std::string, double> cutoff_in(const std::string& item) {
  const std::size_t sign = item.rfind('=');
  double cutoff = 0;
  if (sign == std::string::npos || sign + 1 == item.size() || !CLI::detail::lexical_cast(item.substr(sign + 1), cutoff))
    throw CLI::ValidationError(
        "--dichotomise", foldwise::detail::quote(item) +
                             " must be a column, an equals sign and a number with a decimal point, as in lactate=4.5");
  return {item.substr(0, sign), cutoff};
}

void add_survival(CLI::App& app, SurvivalCommand& command) {
  add_column(app, "--time", command.columns.time, "Follow-up time")->required();
  add_column(app, "--event", command.columns.event, "1, true or yes for an event; 0, false or no for censoring")
      ->required();
  app.add_option("--horizon", command.schemes.horizons, "Times for the AUC and the Brier score. The first ranks")
      ->required()
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("T,U");
  app.add_option("--censor-at", command.censor_at, "End follow-up at this time")->type_name("T");
  app.add_option_function<std::vector<std::string>>(
         "--dichotomise",
         [&](const std::vector<std::string>& items) {
           for (const std::string& item : items) command.dichotomise.push_back(cutoff_in(item));
         },
         "Expert cut-offs. Strategies also run with these terms as \"over it, or not\"")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("A=4,B=12");
  add_list(app, "--event-value", command.columns.event_values, "The codes for an event, such as 2 or dead");
  add_list(app, "--censored-value", command.columns.censored_values, "The codes for censoring, if there are several");
  add_common_options(app, command);
  app.footer(
      "Example:\n  foldwise survival cohort.csv --time days --event died --horizon 365 --batch plate --keep age");
}

void add_regression(CLI::App& app, RegressionCommand& command) {
  add_column(app, "--response", command.columns.response, "The continuous outcome")->required();
  add_common_options(app, command);
  app.add_option("--coefficients", command.coefficients, "How many of the winner's to show")
      ->capture_default_str()
      ->check(CLI::NonNegativeNumber);
  app.footer("Example:\n  foldwise regression cohort.csv --response ic50 --batch plate --ignore id --keep age");
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app("Builds, compares and validates prediction models.", "foldwise");
  app.set_version_flag("--version", "foldwise " FOLDWISE_VERSION);
  app.require_subcommand(1);
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return "foldwise: " + std::string(error.what()) + "; add --help for the options\n";
  });
  SurvivalCommand survival;
  RegressionCommand regression;
  add_survival(*app.add_subcommand("survival", "Rank Cox models on a table by cross-validation"), survival);
  add_regression(*app.add_subcommand("regression", "Rank linear models of a continuous outcome"), regression);
  CLI11_PARSE(app, argc, argv);
  if (!(std::cout << (app.got_subcommand("survival") ? survival.run() : regression.run()) << std::flush))
    throw foldwise::Error("the result could not be written");
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
