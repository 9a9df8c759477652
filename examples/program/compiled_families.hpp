// The families' workflows are compiled in a file of their own, so that two cores share the program's build.
#pragma once

#include <foldwise/workflow/run.hpp>

namespace foldwise {

extern template Result run<>(const Request&, const Table&, const Context&);

}  // namespace foldwise
