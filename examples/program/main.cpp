#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <string>

#include "survival.hpp"

namespace {

void add_survival(CLI::App& app, SurvivalCommand& command) {
  CLI::App& survival = *app.add_subcommand("survival", "Rank Cox models on a table by cross-validation");
  const auto column = [&](const char* name, std::string& value, const char* help) {
    return survival.add_option(name, value, help)->type_name("COL");
  };
  const auto list = [&](const char* name, std::vector<std::string>& values, const char* help) {
    survival.add_option(name, values, help)->delimiter(',')->allow_extra_args(false)->type_name("A,B");
  };
  foldwise::SurvivalColumns& columns = command.columns;
  survival.add_option("file", command.file, "A CSV file with a header, and a row for each sample")->required();
  column("--time", columns.time, "Follow-up time")->required();
  column("--event", columns.event, "1, true or yes for an event; 0, false or no for censoring")->required();
  survival.add_option("--horizon", command.horizon, "The time at which AUC and Brier score are taken")->required();
  column("--batch", columns.batch, "Plate, run or site. Adds scheme B, which holds out whole batches");
  column("--subject", columns.subject, "Rows of one subject stay in one fold");
  list("--ignore", columns.ignore, "Columns that are not predictors");
  list("--keep", command.keep, "Predictors that every model keeps unpenalized, such as clinical covariates");
  list("--categorical", columns.categorical, "Columns to read as categories, whatever they hold");
  list("--event-value", columns.event_values, "The codes for an event, such as 2 or dead");
  list("--censored-value", columns.censored_values, "The codes for censoring, if there are several");
  survival.add_flag("--drop-incomplete", columns.drop_incomplete,
                    "Drop and report rows with no outcome, batch or subject");
  survival
      .add_option_function<std::string>(
          "--decimal", [&](const std::string& mark) { command.table.decimal = mark == "comma" ? ',' : '.'; },
          "The decimal mark, if the file leaves it open")
      ->check(CLI::IsMember({"point", "comma"}));
  survival.add_option("--folds", command.folds, "Folds in a repeat")->capture_default_str();
  survival.add_option("--repeats", command.repeats, "Repeats of the cross-validation")->capture_default_str();
  survival.add_option("--seed", command.seed, "One seed always gives the same folds")->capture_default_str();
  survival.add_option("--threads", command.threads, "0 uses every core. The result is the same")->capture_default_str();
  survival.footer(
      "Example:\n  foldwise survival cohort.csv --time days --event died --horizon 365 --batch plate --ignore id "
      "--keep age");
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app("Builds, compares and validates prediction models.", "foldwise");
  app.set_version_flag("--version", "foldwise " FOLDWISE_VERSION);
  app.require_subcommand(1);
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return "foldwise: " + std::string(error.what()) + "; see foldwise survival --help\n";
  });
  SurvivalCommand survival;
  add_survival(app, survival);
  CLI11_PARSE(app, argc, argv);
  if (!(std::cout << survival.run() << std::flush)) throw foldwise::Error("the result could not be written");
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
