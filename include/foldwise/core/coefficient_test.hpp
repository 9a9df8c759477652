#pragma once

#include <string>

namespace foldwise {

/// Student's inference for one coefficient. All but the name are NaN for an aliased column.
struct CoefficientTest {
  std::string name;
  double coefficient, standard_error, lower, upper, p_value;
};

}  // namespace foldwise
