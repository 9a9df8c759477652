#include "analysis.hpp"

template struct AnalysisCommand<foldwise::RegressionColumns>;
