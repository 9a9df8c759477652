#include <foldwise/workflow/run.hpp>

template foldwise::Result foldwise::run_as<foldwise::RegressionOutcome>(const Request&, const Table&, const Context&);
