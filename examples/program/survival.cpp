#include <foldwise/workflow/run.hpp>

template foldwise::Result foldwise::run_as<foldwise::SurvivalOutcome>(const Request&, const Table&, const Context&);
