#include "analysis.hpp"

template struct AnalysisCommand<foldwise::SurvivalColumns>;
