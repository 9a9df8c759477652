#include "compiled_families.hpp"

namespace foldwise {

template Result run<>(const Request&, const Table&, const Context&);

}  // namespace foldwise
